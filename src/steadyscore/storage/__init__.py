"""Every stored format: saved runs, studies, baselines, answers and the verdict cache."""
