"""Single routes on the grid. _search.pyx gives the method."""
