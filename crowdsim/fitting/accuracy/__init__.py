"""How right each person is, how common positives are, and how far errors go together."""
