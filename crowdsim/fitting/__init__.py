"""Real labels: read an export, fit a scenario to it, test the forecast, and replay the policies on it."""
