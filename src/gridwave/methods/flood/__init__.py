"""Flood fills over the moves of a terrain: its connected pieces, and the tree of a field's ways back."""
