"""Filtering, reading and exporting texts."""
