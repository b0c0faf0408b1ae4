"""Many runs: choose an engine, replicate, and answer a question."""
