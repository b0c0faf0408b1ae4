"""From a log of when each task came, began and ended to a scenario whose waits are tested."""
