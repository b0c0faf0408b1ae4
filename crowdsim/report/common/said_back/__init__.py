"""A scenario said back in plain words, so that a planner can see whether the file means what they meant."""
