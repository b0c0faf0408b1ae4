"""The dispatcher with real workers. A job is a log of events: store.py keeps it, and job.py plays it into dispatch/."""
