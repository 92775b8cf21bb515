"""A folder for each algorithm, and the checked arguments, queues and buffers that they share."""
