"""Compares judges: their standard deviation, their bias and their agreement with human labels."""
