"""Anaphora resolution on parsed spaCy documents."""
