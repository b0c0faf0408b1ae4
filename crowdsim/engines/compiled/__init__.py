"""The fast engine: an event loop over arrays that drives the same dispatcher, compiled by numba.

The modules in sources.py are plain Python that only ever runs compiled. Python allocates, and the kernel fills in.
"""
