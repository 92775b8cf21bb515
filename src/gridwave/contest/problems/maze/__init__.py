"""Plates to be turned and stacked into the shortest maze."""
