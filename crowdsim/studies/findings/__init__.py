"""What `run` finds out beyond each policy's measures."""
