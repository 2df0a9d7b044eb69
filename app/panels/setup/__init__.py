"""The Set-up stage."""
