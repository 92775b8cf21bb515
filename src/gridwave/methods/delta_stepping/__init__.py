"""Fields of travel times, a cell at a time, on any grid that tiles do not suit."""
