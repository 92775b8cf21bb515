"""A puzzle's replay, as one HTML page that needs no network. Private to the package."""

from gridwave.contest.replay.page import Mismatch, write_replay

__all__ = ["Mismatch", "write_replay"]
