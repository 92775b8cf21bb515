"""One module for each format, as `formats.table` describes, and the helpers that they share."""
