"""The report's words and tables, and exported data."""
