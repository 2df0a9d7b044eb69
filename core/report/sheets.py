"""Write a table as CSV, Excel or SPSS, atomically, with users' text as text."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from core import apa
from core.atomic import replacing
from core.errors import InputError
from core.jobs import Job

EXCEL_ROWS = 1_048_575  # below the header
EXCEL_CELL = 32_767
SPSS_LABEL_BYTES = 255
# Apostrophes already there get one more, so that taking one off always gives the text back.
FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
NUMBER = r"^[+-][0-9]+(\.[0-9]+)?$"


def write_csv(frame: pl.DataFrame, path: Path, for_excel: bool = False) -> None:
    """UTF-8. Excel needs a byte-order mark to see that, which scripts would read as part of the first name."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig" if for_excel else "utf-8", newline="") as file:
        file.writelines(csv_text(frame))


def csv_text(frame: pl.DataFrame) -> Iterator[str]:
    """In pieces, since a table of millions of rows is large as text."""
    header = pl.DataFrame({"name": frame.columns}).transpose()
    for piece in (header, *frame.iter_slices(100_000)):
        yield piece.with_columns(_defused(pl.col(pl.String))).write_csv(include_header=False)


def write_excel(frames: Mapping[str, pl.DataFrame], path: Path, job: Job) -> None:
    """A sheet for each, under its name."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    for frame in frames.values():
        _refuse_what_excel_would_cut(frame)
    packed = io.BytesIO()
    with replacing(path) as draft:
        try:
            with xlsxwriter.Workbook(packed, {"constant_memory": True}) as book:
                for name, frame in frames.items():
                    _fill(book.add_worksheet(name), frame, book.add_format({"bold": True}), job)
        except FileCreateError as error:
            raise error.args[0] from None
        draft.write_bytes(packed.getbuffer())


def _fill(sheet: Any, frame: pl.DataFrame, bold: object, job: Job) -> None:
    sheet.freeze_panes(1, 1)
    for column, name in enumerate(frame.columns):
        sheet.set_column(column, column, min(40, max(14, len(name) + 2)))
        sheet.write_string(0, column, name, bold)
    writers = [sheet.write_string if kind == pl.String else sheet.write_number for kind in frame.dtypes]
    for row, values in enumerate(frame.iter_rows(), 1):
        if row % 1000 == 0:
            job.report(row / len(frame), "Writing the table")
        for column, value in enumerate(values):
            if value is not None:
                writers[column](row, column, value)


def write_spss(frame: pl.DataFrame, path: Path, labels: Mapping[str, str]) -> None:
    """The frame's names must be valid in SPSS; free text goes in `labels`."""
    import pyreadstat

    short = {name: label.encode()[:SPSS_LABEL_BYTES].decode(errors="ignore") for name, label in labels.items()}
    measures = {name: "nominal" if kind == pl.String else "scale" for name, kind in frame.schema.items()}
    frame = frame.with_columns(pl.col(pl.String).fill_null(""))
    with replacing(path) as draft:
        draft.write_bytes(b"")  # pyreadstat would not say why a file cannot be written
        try:
            pyreadstat.write_sav(frame, draft, column_labels=short, variable_measure=measures)
            # Nor does it notice when its last bytes do not reach the disk.
            with draft.open("rb") as file:
                pyreadstat.read_sav(file, output_format="polars")
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise OSError("it could not be written whole. The disk may be full") from error


def _defused(text: pl.Expr) -> pl.Expr:
    """An apostrophe before what a spreadsheet would run. All other text, ids like -12 too, is left to match."""
    runs = text.str.contains(FORMULA) & ~text.str.contains(NUMBER)
    return pl.when(runs).then(text.str.replace("^", "'")).otherwise(text).name.keep()


def _refuse_what_excel_would_cut(frame: pl.DataFrame) -> None:
    if len(frame) > EXCEL_ROWS:
        raise InputError(
            f"This table has {apa.count(len(frame))} rows, and Excel holds {apa.count(EXCEL_ROWS)}. Export it as CSV."
        )
    if any((texts.str.len_chars() > EXCEL_CELL).any() for texts in frame.select(pl.col(pl.String))):
        raise InputError(
            f"A cell of this table is longer than the {apa.count(EXCEL_CELL)} characters that Excel holds. "
            "Export it as CSV."
        )
