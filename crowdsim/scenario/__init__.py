"""Turn a file into a frozen, valid Scenario."""
