"""Holding works out, and what is measured on them."""
