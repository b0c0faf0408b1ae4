"""Bounds, exact error curves and demand estimates: pure functions that never simulate."""
