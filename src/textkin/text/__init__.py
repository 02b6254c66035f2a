"""The one tokeniser, and the hash index that words and grams are found by."""
