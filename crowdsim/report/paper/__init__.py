"""The page of `crowdsim paper`."""
