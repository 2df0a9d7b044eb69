"""The report: its figures, and its three forms."""
