"""A package, so that no installed library's own `tests` can shadow it."""
