"""Changing a corpus's texts and labels."""
