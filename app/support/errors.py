"""Put an error into plain words."""

from app.support.diagnostics import log_error
from core.errors import InputError


def explain(error: BaseException) -> str:
    """The message to show. An error that is not the user's to mend is also logged."""
    if isinstance(error, InputError):
        return str(error)
    log_error(error)
    if isinstance(error, MemoryError):
        return "This computer ran out of memory. Close other programs, or filter the log to fewer students."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return (
        f"Something unexpected went wrong ({type(error).__name__}). Your study is still open. "
        "To report it, choose Help > Copy diagnostics."
    )
