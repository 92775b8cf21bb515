"""Travel times at any angle, with costs or in other than two dimensions."""
