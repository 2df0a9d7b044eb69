"""An error's remedy, as the options that would mend it."""

import shlex

from app.arguments.reading import reading_options
from core.data.recipe import ReadingQuestion
from core.errors import InputError

# By the choice that a remedy is about. {subject} and {value} are the remedy's own.
OPTIONS = {
    "columns": "--column {subject}=NAME",
    "units": "--unit NAME={value}",
    "maximum": "--maximum SCORE",
    "encoding": "--encoding {value}",
    "quoted": "--quoted {value}",
    "lookups": "--lookup-on COLUMN",
    "day_first": "--date-order ORDER",
    "tau": "--tau {value}",
}


def with_options(error: InputError) -> str:
    """The message, and after it what to add to the command."""
    if isinstance(error, ReadingQuestion):
        given = reading_options(error.asked)
        added = (
            [word for option in reading_options(each) if option not in given for word in option]
            for each in error.answers.values()
        )
        ways = [f"{caption}: {shlex.join(words)}" for caption, words in zip(error.answers, added, strict=True)]
        return f"{error} ({'; '.join(ways)})"
    if error.remedy is None:
        return str(error)
    return f"{error} ({OPTIONS[error.remedy.choice].format_map(vars(error.remedy))})"
