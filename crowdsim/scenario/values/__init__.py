"""The values that keys can have, and how people type them."""
