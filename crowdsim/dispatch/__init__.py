"""The dispatcher, written once. It knows no clock, no truth and no SimPy."""
