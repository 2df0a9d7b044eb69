"""The Start stage."""
