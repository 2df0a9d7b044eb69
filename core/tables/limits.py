"""How much can be read."""

from core.errors import InputError

MAX_ROWS = 30_000_000
MAX_COLUMNS = 5_000
MAX_BYTES = 30 * 10**9  # of text, once unpacked; it is read piece by piece
MAX_WHOLE_BYTES = 2 * 10**9  # of a file that must be held in memory whole, such as a workbook
MAX_SHEET_CELLS = 30_000_000  # of a workbook, from each sheet's A1 to its last cell, since empty ones take memory too
MAX_ROW_BYTES = 16 * 10**6

_SMALLER = "Export fewer students or a shorter period."


def check_rows(name: str, rows: float, share: float = 1) -> None:
    """Where the `rows` are only a `share` of the file, one that is on course for far more is refused at once."""
    if rows > MAX_ROWS or rows > 1.5 * MAX_ROWS * share > 0:
        raise InputError(f"{name} has more rows than the limit of {MAX_ROWS:,}. {_SMALLER}")


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has {columns:,} columns; the limit is {MAX_COLUMNS:,}. Delete those you do not need.")


def row_too_long(name: str) -> InputError:
    return InputError(
        f"{name} has a row longer than the limit of {MAX_ROW_BYTES // 10**6} MB. Delete its longest cell."
    )


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} unpacks to {size / 1e9:,.1f} GB; the limit is {limit / 1e9:g} GB. {_SMALLER}")
