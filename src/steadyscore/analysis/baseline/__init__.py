"""The CI gate: a baseline of confirmed verdicts, and what counts as getting worse than it."""
