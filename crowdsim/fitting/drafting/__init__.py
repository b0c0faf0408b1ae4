"""The text of scenario.yaml, with each value marked as measured, calibrated or assumed."""
