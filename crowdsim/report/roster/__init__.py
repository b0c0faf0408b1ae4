"""The page of `crowdsim roster`."""
