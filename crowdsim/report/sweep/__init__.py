"""The page of `crowdsim sweep`."""
