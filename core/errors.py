"""The one kind of error that is the user's to mend."""


class InputError(Exception):
    """Input that cannot be used. The message names the cause and what to do, in plain words."""
