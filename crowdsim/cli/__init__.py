"""Parse, call, print. A command imports the API inside its function, so that `--help` starts at once."""
