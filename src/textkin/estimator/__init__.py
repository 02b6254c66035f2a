"""What all classifiers share: input checks, label encoding and saving."""
