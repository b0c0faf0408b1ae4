"""Who supplies how many labels, and what each is paid. `orders.py` is the place to start."""
