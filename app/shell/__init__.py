"""The window around the panels: its rail, menus and commands."""
