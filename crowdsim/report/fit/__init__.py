"""The page of `crowdsim fit`."""
