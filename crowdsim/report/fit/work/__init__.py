"""The page of `crowdsim fit --work`."""
