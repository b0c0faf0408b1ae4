"""The page of `crowdsim run`."""
