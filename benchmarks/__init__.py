"""Measurements of textkin beside its peers. Run each from the repository root with `python -m benchmarks.NAME`."""
