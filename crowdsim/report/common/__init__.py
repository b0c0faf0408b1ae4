"""The words, tables, charts and templates that several pages share."""
