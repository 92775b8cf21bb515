"""The exact Euclidean distance transform, for clearance and for centre lines."""
