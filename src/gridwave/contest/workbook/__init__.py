"""The problem folders that come with gridwave, each named by its number on Baekjoon.

A reference stands alone, so that a learner can read and run it. The other programs of a folder share the
modules beside this one. Those start hundreds of times in a check, so they import nothing that is slow.
"""
