"""Exact lengths at any angle on a plane: the continuous Dijkstra method, with cones of light from corners."""
