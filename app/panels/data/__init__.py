"""The Data stage."""
