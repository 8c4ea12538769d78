"""Read input files: documents, datasets, rubrics and git history."""
