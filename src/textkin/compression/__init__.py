"""Compressed sizes, the distance built on them, and classifiers that use either."""
