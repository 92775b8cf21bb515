"""Map, Field and the one-call functions: the one way in to every method."""
