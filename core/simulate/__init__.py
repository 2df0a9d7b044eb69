"""Simulated students with planted tactics."""
