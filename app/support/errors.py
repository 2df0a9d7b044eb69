"""Put an error into plain words."""

from app.support.diagnostics import log_error
from core.errors import InputError

# Where the window has each choice that a remedy can be about.
PLACES = {
    "columns": "Data",
    "units": "Data, in Filters and tests",
    "maximum": "Data, in Scores",
    "encoding": "Data, below the file's first rows",
    "quoted": "Data, below the file's first rows",
    "lookups": "Data, in Log",
    "day_first": "Data, in Log, as Dates",
    "tau": "Set-up, as Ignore time",
}


def explain(error: BaseException) -> str:
    """The message to show. An error that is not the user's to mend is also logged."""
    if isinstance(error, InputError):
        where = PLACES.get(error.remedy.choice) if error.remedy else None
        return f"{error} That choice is under {where}." if where else str(error)
    log_error(error)
    if isinstance(error, MemoryError):
        return "This computer ran out of memory. Close other programs, or filter the log to fewer students."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return (
        f"Something unexpected went wrong ({type(error).__name__}). Your study is still open. "
        "To report it, choose Help > Copy diagnostics."
    )
