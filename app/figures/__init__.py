"""Figures, drawn by the same code for screen and export."""
