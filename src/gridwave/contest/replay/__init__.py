"""The replay of a puzzle or of printed boards, as one HTML page. Private to the package."""

from gridwave.contest.replay.page import Mismatch, write_boards, write_replay

__all__ = ["Mismatch", "write_boards", "write_replay"]
