"""Open any kind of file as grids of text."""

import io
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import fastexcel
import polars as pl
import xlrd

from core.errors import InputError
from core.tables.frames import named_grid
from core.tables.grid import File, Grid
from core.tables.limits import MAX_BYTES, MAX_WHOLE_BYTES, check_size
from core.tables.source import KINDS, Source, is_table_name
from core.tables.statistics_files import is_spss, is_stata, labelled_grid
from core.tables.text import text_grid
from core.tables.workbooks import is_workbook, sheet_grids

MAX_FILES = 5_000  # of one table
UNPACKED_AT_ONCE = 10**8  # bytes
_ZIP = b"PK\x03\x04"
_NAME_IS_UTF_8 = 0x800  # a flag of a file in a zip
_READABLE_PACKING = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


def grids_of(path: Path, source: Source, earlier_rules: bool) -> tuple[list[Grid], bool]:
    """Each sheet of a workbook or table in a zip, else the file's one grid; and whether it was a zip."""
    with failures(path.name):
        if path.is_dir():
            raise InputError(f"The folder {path.name} holds no {KINDS} file.")
        file = File(path.name, path.stat().st_size, lambda: path.open("rb"))
        if _start(file).startswith(_ZIP) and not _is_workbook(file):
            return _unzipped(path, source, earlier_rules), True
        return _grids(file, source, earlier_rules), False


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
        LookupError,
        ParseError,
        ExpatError,
        RuntimeError,
        OverflowError,
        struct.error,
        zlib.error,
        zipfile.BadZipFile,
        fastexcel.FastExcelError,
        xlrd.XLRDError,
        xlrd.compdoc.CompDocError,
        AssertionError,  # how xlrd checks many of its records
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
        return stream.read(16)


def _whole(file: File) -> bytes:
    check_size(file.name, file.size, MAX_WHOLE_BYTES)
    with file.open() as stream:
        return stream.read()


def _is_workbook(file: File) -> bool:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        return is_workbook(archive)


def _grids(file: File, source: Source, earlier_rules: bool) -> list[Grid]:
    start = _start(file)
    if start.startswith(b"\xd0\xcf\x11\xe0") or (start.startswith(_ZIP) and _is_workbook(file)):
        return sheet_grids(file.name, _whole(file), earlier_rules)
    if is_spss(start) or is_stata(start):
        return [labelled_grid(file.name, _whole(file), earlier_rules)]
    if start.startswith(b"PAR1"):
        return [named_grid(file.name, pl.scan_parquet(_whole(file)))]
    return [text_grid(file, source)]


def _unzipped(path: Path, source: Source, earlier_rules: bool) -> list[Grid]:
    @contextmanager
    def member(entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(path) as archive, archive.open(entry) as stream:
            yield stream

    with zipfile.ZipFile(path) as archive:
        entries, room, files = _tables_in(path.name, archive), UNPACKED_AT_ONCE, {}
        for entry in entries:
            # Opening a zip reads its whole list of files, which would be slow for each of a thousand.
            room -= entry.file_size
            opener = partial(io.BytesIO, archive.read(entry)) if room > 0 else partial(member, entry)
            name = entry.filename if earlier_rules else _name_in_zip(entry)
            files[name] = File(PurePosixPath(name).name, entry.file_size, opener)
    tables = {
        name: _grids(file, source, earlier_rules)
        for name, file in files.items()
        if len(files) == 1 or not name.lower().endswith(".json") or _holds_statements(file)
    }
    return [replace(grid, sheet=f"{name}/{grid.sheet}".rstrip("/")) for name, grids in tables.items() for grid in grids]


def _name_in_zip(entry: zipfile.ZipInfo) -> str:
    """Return a file's name as it was typed. macOS writes UTF-8 without the flag that says so, and accents apart."""
    if not entry.flag_bits & _NAME_IS_UTF_8:
        with suppress(UnicodeError):
            return unicodedata.normalize("NFC", entry.filename.encode("cp437").decode())
    return entry.filename


def _holds_statements(file: File) -> bool:
    """Other JSON in a zip describes the tables beside it."""
    with file.open() as stream:
        return b'"verb"' in stream.read(1 << 16)


def _tables_in(name: str, archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    paths = {entry: PurePosixPath(entry.filename) for entry in archive.infolist() if not entry.is_dir()}
    # Files that are named by a student's number often have no ending.
    numbered = [entry for entry, path in paths.items() if path.name.isdecimal()]
    entries = [entry for entry, path in paths.items() if is_table_name(path)] + numbered
    check_size(name, sum(entry.file_size for entry in entries), MAX_BYTES)
    if not entries:
        raise InputError(f"{name} holds no {KINDS} file.")
    if len(entries) > MAX_FILES:
        raise InputError(f"{name} holds more than the limit of {MAX_FILES:,} tables. Zip only the log.")
    if any(entry.compress_type not in _READABLE_PACKING and not entry.flag_bits & 1 for entry in entries):
        raise InputError(
            f"{name} is packed in a way that TacticLens cannot unpack, such as the Deflate64 that Windows uses for "
            "large files. Unzip it first, and open what it holds."
        )
    return sorted(entries, key=lambda entry: entry.filename)
