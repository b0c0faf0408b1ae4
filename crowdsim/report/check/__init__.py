"""The page of `crowdsim check`."""
