"""The page of `crowdsim bounds`."""
