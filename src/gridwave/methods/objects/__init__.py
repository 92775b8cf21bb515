"""Waves, routes and diameters that keep within the objects of a label image, by any method."""
