"""Lemmas, tags and sentences from spaCy."""
