"""Whether a plan is good enough: its targets, the guards, a whole year and the futures."""
