"""One module for each format, as `formats.table` describes, and the helpers that they share.

To add a format, write its module here. `npy.py` is the shortest model, and a file that is read whole returns
``ArrayGrid(name, array)``. Give it a line in `formats.table`, a test, and a row in docs/files.md. A parser of
our own also needs a target in fuzz/targets.py.
"""
