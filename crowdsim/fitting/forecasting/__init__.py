"""What the fitted model expects of a vote or a policy, and whether real labels bear it out."""
