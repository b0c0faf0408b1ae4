"""Bounds and exact curves, as `bounds`, `paper` and `run` show them."""
