"""Whole fields of travel times on the grid. _wave.pyx gives the method."""
