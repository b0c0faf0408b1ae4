"""Files of sites and streets, and the distances between sites."""
