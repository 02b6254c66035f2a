"""Users' files in and out, and the container that saved models live in."""
