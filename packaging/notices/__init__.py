"""Gathering the notices of code that is compiled into a wheel but not acknowledged by it."""
