"""The checks of how far a result can be trusted."""
