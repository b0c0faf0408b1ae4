"""The public calls and their results, which join studies to reports and files."""
