"""A model's scores on the same tasks: how well it ranks them, how far it errs with people, and what rules save."""
