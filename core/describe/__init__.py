"""What each tactic is, and who uses it."""
