"""The analysis, free of any user interface."""

__version__ = "1.2.0"
