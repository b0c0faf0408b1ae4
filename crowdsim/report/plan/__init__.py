"""The page of `crowdsim plan`."""
