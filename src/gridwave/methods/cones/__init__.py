"""Exact lengths at any angle on a plane, by the continuous Dijkstra method.

A shortest way is a polyline that bends only at convex corners of walls. The words are those of Mitchell's
method and of Anya:

root      a source or a corner, from which ways go on in straight lines
cone      the directions in which a shortest way may leave a root
interval  the rays of a cone that cross one row between the same two walls
node      an interval with its root, while it waits in a queue
graze     a ray grazes a corner if it touches it and does not enter the wall
"""
