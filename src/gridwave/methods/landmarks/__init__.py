"""The table of landmarks that guides A* on a prepared Map: ALT (Goldberg and Harrelson, 2005)."""
