"""Teaching a chat judge with examples that a person labelled."""
