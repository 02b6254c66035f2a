"""Counting grams, and naive Bayes over them."""
