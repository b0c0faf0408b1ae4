"""A recommended rota and rule in words, as plans and sweeps give them."""
