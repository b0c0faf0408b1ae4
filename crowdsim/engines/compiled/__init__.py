"""The twin of agents/: the same model as an event loop over arrays. Each module mirrors its namesake there."""
