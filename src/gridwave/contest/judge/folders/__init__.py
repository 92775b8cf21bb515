"""Problems that are folders of files: in the format of testcase.ac, or pairs of input and answer."""
