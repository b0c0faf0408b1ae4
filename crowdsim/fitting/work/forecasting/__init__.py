"""The waits that a measured service gives when it is simulated, against the real ones and simpler forecasts."""
