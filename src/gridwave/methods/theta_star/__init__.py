"""Travel times at any angle on grids of five axes or more, where a vertex has too many cells to march on."""
