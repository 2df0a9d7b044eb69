"""One collection on one log, where every view and question starts."""
