"""Regressions and measures of agreement, which know nothing of tactics."""
