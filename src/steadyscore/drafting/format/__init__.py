"""Drafting format checks from a prompt."""
