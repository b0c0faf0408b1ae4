"""Fitting labels that have more than two answers."""
