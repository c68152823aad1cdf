"""Measurements of accuracy and speed. `python -m benchmarks --help` lists them."""
