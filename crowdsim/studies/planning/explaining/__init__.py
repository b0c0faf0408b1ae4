"""What a planner should know about a plan, or about why there is none."""
