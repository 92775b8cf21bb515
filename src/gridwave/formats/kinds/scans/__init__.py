"""NIfTI, NRRD and MetaImage. Headers count x, y, z, arrays z, y, x, and points are in LPS, as in ITK."""
