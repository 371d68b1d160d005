"""Submitting runs, and what happens to them afterwards."""
