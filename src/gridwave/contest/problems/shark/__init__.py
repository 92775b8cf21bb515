"""Sharks that avoid scent and drive each other out."""
