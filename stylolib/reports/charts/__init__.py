"""Vega-Lite specs. One spec serves the page and every download."""
