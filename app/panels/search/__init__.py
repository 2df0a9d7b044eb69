"""The Search stage."""
