"""Replications on an engine, on cores or on a cluster."""
