"""Check an order by learning from made-up labels. `monte_carlo.py` is the place to start."""
