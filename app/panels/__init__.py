"""One panel per stage of an analysis."""
