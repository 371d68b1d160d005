"""Conventions of spelling and punctuation that divide the texts along their authors, and how to level them.

Holding works out cannot see such a convention, since all of an author's works share it.
"""
