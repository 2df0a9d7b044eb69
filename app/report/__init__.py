"""The report: its figures, and its two forms."""
