"""Waves within the objects of a label image, beside one wave over the same cells."""
