"""From tables to a data set."""
