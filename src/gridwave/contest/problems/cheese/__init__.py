"""Cheese that melts where the air touches it."""
