"""The ranked collections, each with its regression, and two side by side."""
