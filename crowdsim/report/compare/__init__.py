"""The page of `crowdsim compare`."""
