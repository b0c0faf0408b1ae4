"""The page of `crowdsim buy`."""
