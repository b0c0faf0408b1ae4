"""One run's records to its measures. Start with measures.py."""
