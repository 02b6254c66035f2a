"""Topics learned from a wiki's category graph."""
