"""The page of `crowdsim roster`, whose parts the page of a plan shows too."""
