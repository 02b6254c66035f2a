"""The sources of evidence inside the ensemble."""
