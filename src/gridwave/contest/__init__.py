"""The contest side: the six problems, the judge, the replay, and the reading of a puzzle's text."""
