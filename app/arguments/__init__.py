"""Choices as command-line options and back, for the commands and for “Copy as command”."""
