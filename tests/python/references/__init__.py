"""What the numbered ops must give, in NumPy and SciPy."""
