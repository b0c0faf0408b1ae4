"""Simulate people who label tasks, and the dispatcher who hands them out."""
