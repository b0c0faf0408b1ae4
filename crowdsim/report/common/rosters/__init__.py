"""Rosters and head counts, as `roster`, `plan` and the workbook show them."""
