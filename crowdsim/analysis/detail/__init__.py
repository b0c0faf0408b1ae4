"""One run in full: its tables, its graph, and its course over time."""
