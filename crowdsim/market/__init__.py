"""Buying a training set at least cost, after Garg et al. (2012), arXiv 1210.4859."""
