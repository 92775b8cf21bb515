"""What `gridwave distance` and `gridwave path` do between their flags and their summary.

Data takes one way: `inputs` opens the files, `places` finds the cells that the user means, `fields` or
`routes` has the library measure, and `formats` writes.
"""
