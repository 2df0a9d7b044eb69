"""How the use of tactics changes over time."""
