"""The page of `crowdsim replay`."""
