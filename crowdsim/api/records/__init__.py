"""The calls that read real records."""
