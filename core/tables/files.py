"""Open any kind of file as grids of text."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path, PurePosixPath
from typing import IO

import fastexcel
import polars as pl

from core.errors import InputError
from core.tables.grid import TOP_ROWS, File, Grid
from core.tables.limits import MAX_BYTES, MAX_SHEET_CELLS, MAX_WHOLE_BYTES, check_columns, check_rows, check_size
from core.tables.sav import check_variables
from core.tables.source import SUFFIXES, Source
from core.tables.text import text_grid

BATCH_ROWS = 250_000
MAX_ZIP_FILES = 1_000


def grids_of(path: Path, source: Source) -> tuple[list[Grid], bool]:
    """Each sheet of a workbook or table in a zip, else the file's one grid; and whether it was a zip."""
    with failures(path.name):
        if path.is_dir():
            raise InputError(f"{path.name} is a folder. Choose the files inside it.")
        file = File(path.name, path.stat().st_size, lambda: path.open("rb"))
        if _start(file) == b"PK\x03\x04" and not _is_workbook(file):
            return _unzipped(path, source), True
        return _grids(file, source), False


@contextmanager
def failures(name: str) -> Iterator[None]:
    """Put the many ways in which a damaged file fails into plain words."""
    damaged = InputError(f"{name} is damaged, incomplete or locked with a password. Export or download it again.")
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} was not found. It may have been moved or renamed.") from None
    except PermissionError:
        raise InputError(
            f"{name} cannot be opened. Close it in other programs, and check that you may read it."
        ) from None
    except (
        OSError,
        EOFError,
        ValueError,
        IndexError,
        RuntimeError,
        OverflowError,
        struct.error,
        zlib.error,
        zipfile.BadZipFile,
        fastexcel.FastExcelError,
        pl.exceptions.PolarsError,
    ) as error:
        raise damaged from error
    except BaseException as error:
        # Each library written in Rust has a class of this name, and not all can be imported.
        if type(error).__name__ == "PanicException":
            raise damaged from error
        raise


def _start(file: File) -> bytes:
    with file.open() as stream:
        return stream.read(4)


def _whole(file: File) -> bytes:
    check_size(file.name, file.size, MAX_WHOLE_BYTES)
    with file.open() as stream:
        return stream.read()


def _is_workbook(file: File) -> bool:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        found = any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())
        if found:
            check_size(file.name, sum(entry.file_size for entry in archive.infolist()), MAX_WHOLE_BYTES)
            _check_extent(file.name, archive)
        return found


def _check_extent(name: str, workbook: zipfile.ZipFile) -> None:
    for entry in workbook.namelist():
        if entry.startswith("xl/worksheets/"):
            with workbook.open(entry) as sheet:
                last = re.search(r'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096).decode("latin-1"))
            if (
                last
                and reduce(lambda n, letter: 26 * n + ord(letter) - 64, last[1], 0) * int(last[2]) > MAX_SHEET_CELLS
            ):
                raise InputError(
                    f"A sheet of {name} reaches to cell {last[1]}{last[2]}, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Delete the rows and columns beyond the table, or save it as CSV."
                )


def _grids(file: File, source: Source) -> list[Grid]:
    start = _start(file)
    if start == b"\xd0\xcf\x11\xe0" or (start == b"PK\x03\x04" and _is_workbook(file)):
        return list(_sheets(file.name, _whole(file)))
    if start in (b"$FL2", b"$FL3"):
        return [_spss(file)]
    if start == b"PAR1":
        return [_named(file.name, pl.scan_parquet(_whole(file)))]
    return [text_grid(file, source)]


def _unzipped(path: Path, source: Source) -> list[Grid]:
    @contextmanager
    def member(entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(path) as archive, archive.open(entry) as stream:
            yield stream

    def is_table(name: PurePosixPath) -> bool:
        return name.suffix.lower() in set(SUFFIXES) - {".zip"} and not name.name.lower().startswith((".", "readme"))

    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if is_table(PurePosixPath(entry.filename))]
    check_size(path.name, sum(entry.file_size for entry in entries), MAX_BYTES)
    if not entries:
        raise InputError(f"{path.name} holds no CSV, text, Excel, SPSS or Parquet file.")
    if len(entries) > MAX_ZIP_FILES:
        raise InputError(f"{path.name} holds more than the limit of {MAX_ZIP_FILES:,} tables. Zip only the log.")
    return [
        replace(grid, sheet=f"{entry.filename}/{grid.sheet}".rstrip("/"))
        for entry in sorted(entries, key=lambda entry: entry.filename)
        for grid in _grids(File(PurePosixPath(entry.filename).name, entry.file_size, partial(member, entry)), source)
    ]


def _sheets(name: str, content: bytes) -> list[Grid]:
    workbook = fastexcel.read_excel(content)
    sheets = [workbook.load_sheet(at, header_row=None, skip_rows=0, dtypes="string") for at in workbook.sheet_names]
    sheets.sort(key=lambda sheet: sheet.visible != "visible")
    return [replace(_of_cells(name, sheet.to_polars().lazy()), sheet=sheet.name) for sheet in sheets]


def _spss(file: File) -> Grid:
    import pyreadstat

    data = _whole(file)
    check_variables(data)
    try:
        check_rows(file.name, pyreadstat.read_sav(io.BytesIO(data), True, output_format="dict")[1].number_rows or 0)
        frame, details = pyreadstat.read_sav(io.BytesIO(data), output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, TypeError, KeyError) as error:
        raise ValueError(error) from error
    labelled = {
        column: {f"{value:.15g}" if isinstance(value, float) else value: label for value, label in labels.items()}
        for column, labels in details.variable_value_labels.items()
        if column in frame.columns
    }
    shown = frame.lazy().with_columns(
        _as_text(frame.columns.index(column), frame.schema[column]).replace(labels)
        for column, labels in labelled.items()
    )
    numbers = {
        frame.columns.index(column): {label.strip(): value for value, label in labels.items()}
        for column, labels in labelled.items()
    }
    return replace(_named(file.name, shown), numbers=numbers)


def _as_text(position: int, kind: pl.DataType) -> pl.Expr:
    column = pl.nth(position)
    if kind.is_float():
        # Statistics packages hold the id 12 as 12.0.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if kind == pl.Duration:
        return (column.dt.total_microseconds() / 1e6).cast(pl.String) + " s"
    if kind == pl.Time:
        return column.dt.to_string("%H:%M:%S%.f")
    if kind.is_nested() or kind == pl.Binary:
        return pl.when(column.is_not_null()).then(pl.lit("…"))
    return column.cast(pl.String)


def _named(name: str, frame: pl.LazyFrame) -> Grid:
    """A file with typed, named columns: the names become its first row."""
    schema = frame.collect_schema()
    cells = frame.select(_as_text(index, kind).alias(str(index)) for index, kind in enumerate(schema.dtypes()))
    header = pl.LazyFrame({str(index): [column] for index, column in enumerate(schema.names())})
    return replace(_of_cells(name, pl.concat([header, cells])), header_row=1)


def _of_cells(name: str, cells: pl.LazyFrame) -> Grid:
    count, height = len(cells.collect_schema()), cells.select(pl.len()).collect().item()
    check_columns(name, count)
    check_rows(name, height)

    def batches(width: int, positions: list[int]) -> Iterator[tuple[pl.DataFrame, float]]:
        wanted = cells.select(
            (pl.nth(at) if at < count else pl.lit(None, pl.String)).alias(str(at)) for at in positions
        )
        for start in range(0, height, BATCH_ROWS):
            yield wanted.slice(start, BATCH_ROWS).collect(), min(1, (start + BATCH_ROWS) / height)

    return Grid(name, [[cell or "" for cell in row] for row in cells.head(TOP_ROWS).collect().rows()], batches)
