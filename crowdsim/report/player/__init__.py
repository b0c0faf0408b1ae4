"""The player, which plays back one simulated day in a run's page or in a page of its own."""
