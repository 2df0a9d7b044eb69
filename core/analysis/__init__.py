"""A whole analysis, and its use on another class."""
