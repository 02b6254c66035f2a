"""One reader for each kind of dump. A reader passes the records of a `Dump` to a `WikiWriter`."""
