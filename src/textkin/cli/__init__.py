"""The textkin command: parse, call the library, show."""
