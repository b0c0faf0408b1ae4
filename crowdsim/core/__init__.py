"""What both engines share: the world, the rules and the records."""
