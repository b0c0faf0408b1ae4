"""The policies, run on the recorded labels themselves."""
