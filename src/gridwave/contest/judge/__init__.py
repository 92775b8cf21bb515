"""The judge. It knows a problem only as a `Task`, and `folders` makes one of a folder of files."""
