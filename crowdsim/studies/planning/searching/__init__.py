"""Which plans are tried, and in what order."""
