"""Transition networks of the observed actions."""
