"""The one kind of error that is the user's to mend."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    """The choice that would mend an error. The window and the command line each word it in their own way."""

    choice: str  # the name of a field of Recipe, Source or Coding
    subject: str = ""  # the role or unit that it is about, where the field lists several
    value: str = ""  # what to set it to; blank where only the user knows


class InputError(Exception):
    """Input that cannot be used. The message names the cause and what to do, in plain words."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy
