"""A file's text, before its keys have a meaning: reading, editing and writing YAML."""
