"""Authors, works and other labels, from names, headers and sheets."""
