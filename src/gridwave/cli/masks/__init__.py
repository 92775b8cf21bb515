"""What `gridwave distance` and `gridwave path` share. All of it uses only gridwave's public names."""
