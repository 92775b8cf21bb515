"""Shortest ways in any undirected graph: a contraction hierarchy, with hub labels on its top."""
