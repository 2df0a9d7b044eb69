"""The words and tables that results are told in."""
