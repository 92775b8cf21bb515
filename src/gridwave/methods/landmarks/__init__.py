"""Routes on any terrain, by A* with bounds from landmarks: ALT (Goldberg and Harrelson, 2005)."""
