"""The dispatcher, written once. It knows no clock, no truth and no SimPy.

Start with dispatcher.py. Its functions take a Job (state.py) and the time. Python runs them over plain objects, and
numba runs the same source over rows of arrays. So they keep to numbers, fields and indexing, and of `math` to exp, log,
log1p, sqrt and erf, which round alike in both. Whatever needs a container goes through containers.py, whose functions
the compiled engine replaces with its own.
"""
