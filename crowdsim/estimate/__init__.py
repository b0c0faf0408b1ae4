"""What can be worked out from averages, without simulating: demand, capacity, votes and size."""
