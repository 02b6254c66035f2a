"""The ensemble: its members, their blend, the stacker and evaluation."""
