"""Keyword fit: code extracts an advert's keywords and matches them in a document."""
