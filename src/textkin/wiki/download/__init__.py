"""Fetching dumps from Wikimedia and DBpedia."""
