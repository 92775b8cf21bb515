"""Run somebody's program, find an input that it fails, shrink that input, and explain the failure."""
