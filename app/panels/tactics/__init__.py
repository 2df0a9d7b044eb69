"""What each tactic looks like."""
