"""Tomatoes that ripen their neighbours, in 2, 3 or 11 dimensions."""
