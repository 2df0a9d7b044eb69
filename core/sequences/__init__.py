"""Actions as sequences of symbols."""
