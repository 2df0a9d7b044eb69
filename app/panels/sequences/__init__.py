"""From a tactic down to the rows of the log."""
