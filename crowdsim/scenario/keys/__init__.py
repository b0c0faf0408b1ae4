"""The sections of a scenario file. Durations and clock times are held in seconds."""
