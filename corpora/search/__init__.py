"""Concordances and frequency lists, answered from an index that is built in the background."""
