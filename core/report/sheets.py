"""Write a table as CSV, Excel or SPSS, atomically, with users' text as text."""

import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from core import apa
from core.atomic import replacing
from core.errors import InputError
from core.jobs import Job

EXCEL_ROWS = 1_048_575  # below the header
EXCEL_CELL = 32_767
SPSS_LABEL_BYTES, SPSS_CELL_BYTES = 255, 32_767
SPSS_KEYWORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
TIME = "%Y-%m-%d %H:%M:%S%.f"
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
        yield piece.with_columns(_defused(pl.col(pl.String))).write_csv(include_header=False, datetime_format=TIME)


def write_excel(frames: Mapping[str, pl.DataFrame], path: Path, job: Job) -> None:
    """A sheet for each, under its name."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    for frame in frames.values():
        _refuse_what_excel_would_cut(frame)
    packed = io.BytesIO()
    with replacing(path) as draft:
        try:
            with xlsxwriter.Workbook(
                packed, {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
            ) as book:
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
    by_kind = {pl.String: sheet.write_string, pl.Datetime: sheet.write_datetime}
    writers = [by_kind.get(kind.base_type(), sheet.write_number) for kind in frame.dtypes]
    for row, values in enumerate(frame.iter_rows(), 1):
        if row % 1000 == 0:
            job.report(row / len(frame), "Writing the table")
        for column, value in enumerate(values):
            if value is not None and value != "":
                writers[column](row, column, value)


def write_spss(frame: pl.DataFrame, path: Path, names: Sequence[str] | None = None) -> None:
    """The frame's headings become the labels. The variables get these `names`, or the nearest that SPSS allows."""
    import pyreadstat

    if any((texts.str.len_bytes() > SPSS_CELL_BYTES).any() for texts in frame.select(pl.col(pl.String))):
        raise InputError("A cell of this table is longer than SPSS can hold. Export it as CSV.")
    labels = dict(zip(names or _spss_names(frame.columns), frame.columns, strict=True))
    frame = pl.DataFrame({name: frame[label] for name, label in labels.items()})
    short = {name: label.encode()[:SPSS_LABEL_BYTES].decode(errors="ignore") for name, label in labels.items()}
    measures = {name: "nominal" if kind == pl.String else "scale" for name, kind in frame.schema.items()}
    frame = frame.with_columns(pl.col(pl.String).fill_null(""))
    with replacing(path) as draft:
        draft.write_bytes(b"")  # pyreadstat would not say why a file cannot be written
        try:
            pyreadstat.write_sav(frame, draft, column_labels=short, variable_measure=measures, row_compress=True)
            # Nor does it notice when its last bytes do not reach the disk.
            with draft.open("rb") as file:
                pyreadstat.read_sav(file, output_format="polars", usecols=frame.columns[-1:])
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise OSError("it could not be written whole. The disk may be full") from error


def _spss_names(headings: Sequence[str]) -> list[str]:
    names: list[str] = []
    for heading in headings:
        name = "_".join(re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", heading).casefold()))[:56].rstrip("_")
        name = name if name[:1].isalpha() and name not in SPSS_KEYWORDS else f"v_{name}".rstrip("_")
        names.append(
            next(each for each in chain([name], (f"{name}_{n}" for n in itertools.count(2))) if each not in names)
        )
    return names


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
