"""The verdict, and the checks behind it."""
