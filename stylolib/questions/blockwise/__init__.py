"""Hirst and Feiguina's experiments on blocks."""
