"""CSV, TSV and their kin, read piece by piece so that memory does not grow with the file."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO

import charset_normalizer
import polars as pl

from core.errors import InputError, Remedy
from core.tables.grid import TOP_ROWS, File, Grid
from core.tables.limits import MAX_BYTES, MAX_ROW_BYTES, check_columns, check_size, row_too_long
from core.tables.source import KINDS, SEPARATORS, Source
from core.tables.xapi import is_xapi, statement_grid

SAMPLE = 1 << 18
BLOCK = 1 << 23
_BINARY = re.compile("[\0-\x08\x0e-\x1a]")
_MARKUP = re.compile(r'\s*(<!doctype|<html|<\?xml|%pdf|[\[\s]*\{\s*")', re.IGNORECASE)
csv.field_size_limit(MAX_ROW_BYTES)


def text_grid(file: File, source: Source) -> Grid:
    check_size(file.name, file.size, MAX_BYTES)
    encoding = source.encoding or _encoding(file)
    with file.open() as stream:
        try:
            text = io.TextIOWrapper(stream, encoding, errors="replace")
        except LookupError:
            raise InputError(f"“{encoding}” is not an encoding. Try utf-8, utf-16 or cp1252.") from None
        sample = text.read(SAMPLE).removeprefix("\ufeff")
        if is_xapi(sample):
            return statement_grid(file, encoding)
        if len(_BINARY.findall(sample)) > 4 + len(sample) // 50 or _MARKUP.match(sample):
            raise InputError(f"{file.name} is not a table. Open a {KINDS} file, or a zip of them.")
        sample += text.readline(MAX_ROW_BYTES)
    if len(sample) >= MAX_ROW_BYTES:
        raise row_too_long(file.name)
    separator = source.separator or max("\t;,|", key=partial(_fit, sample))
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise InputError(f"“{separator}” cannot separate columns. Choose one of: {', '.join(SEPARATORS)}.")
    quoted = _uses_quotes(sample, separator) if source.quoted is None else source.quoted
    layout = Source(separator=separator, encoding=encoding, quoted=quoted)
    top = _rows(sample, separator, quoted)
    check_columns(file.name, max(map(len, top), default=0))
    # Decoding takes longer than parsing, and polars itself reads UTF-8 with any line end but the old Mac's.
    as_it_is = text.encoding == "utf-8" and text.newlines in ("\n", "\r\n", ("\n", "\r\n"))
    return Grid(file.name, top, partial(_batches, file, layout, as_it_is), layout, sample.startswith('"'))


def _encoding(file: File) -> str:
    with file.open() as stream:
        # Plain ASCII says nothing, so show the detector the first lines that hold more.
        pieces = islice(iter(lambda: stream.read(SAMPLE) + stream.readline(SAMPLE), b""), 256)
        sample = next((piece for piece in pieces if not piece.isascii() or b"\0" in piece), b"")
    is_wide = sample.count(b"\0") > len(sample) // 20
    candidates = ["utf_16", "utf_16_le"] if is_wide else ["utf_8", "utf_16", "cp1252"]
    sample = sample[: len(sample) // 2 * 2] if is_wide else sample
    found = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=99, preemptive_behaviour=False)
    # A table is not prose, so take the first that decodes, and not the one that reads best.
    fitting = {name for match in found for name in match.could_be_from_charset}
    return next((name for name in candidates if name in fitting), "utf_8").replace("_", "-")


def _rows(sample: str, separator: str, quoted: bool) -> list[list[str]]:
    rows = csv.reader(io.StringIO(sample), delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    return list(islice(rows, TOP_ROWS))


def _fit(sample: str, separator: str) -> int:
    """How much like a table the sample looks: a row of plain words, over many rows as wide as it."""
    rows = _rows(sample, separator, _uses_quotes(sample, separator))[:60] if separator in sample else []
    word = re.compile(r"[^\t;,|]*[^\W\d_][^\t;,|]*")
    widths = [len(row) for row in rows]
    return max(
        (
            (1 + sum(bool(word.fullmatch(cell[:80])) for cell in row))
            * sum(1 + (width == len(row)) for width in widths[index:] if width > 1)
            for index, row in enumerate(rows[:30])
            if len(row) > 1
        ),
        default=0,
    )


def _uses_quotes(sample: str, separator: str) -> bool:
    """Quotation marks are data if there are some, and none encloses a cell."""
    if '"' not in sample:
        return True
    edge = re.escape(separator)
    cells = re.findall(rf'(?:^|{edge})("(?:[^"]|"")*+")(?=$|{edge})', sample, re.MULTILINE)
    # Two stray ones can seem to enclose some lines, but then each of those lines is a whole row.
    is_even = len({line.count(separator) for line in sample.splitlines() if separator in line}) == 1
    return any(not (is_even and "\n" in cell and separator in cell) for cell in cells)


def _batches(
    file: File, layout: Source, as_it_is: bool, width: int, positions: list[int]
) -> Iterator[tuple[pl.DataFrame, float]]:
    separator = layout.separator or ","
    header = (separator.join(map(str, range(width + 1))) + "\n").encode()
    with file.open() as stream, ThreadPoolExecutor(1) as ahead:
        text = stream if as_it_is else io.TextIOWrapper(stream, layout.encoding, errors="replace")

        def fetch(mark: bytes = b"") -> tuple[bytes, float]:
            block = _utf8(text.read(BLOCK)).removeprefix(mark)
            rest = _rest_of_row(file, text, block, bool(layout.quoted))
            return block and b"".join([header, block, *rest]), stream.tell() / max(file.size, 1)

        block, share = fetch(codecs.BOM_UTF8)
        while block:
            following = ahead.submit(fetch)
            yield _parsed(file, block, layout, positions), share
            block, share = following.result()


def _parsed(file: File, block: bytes, layout: Source, positions: list[int]) -> pl.DataFrame:
    # Allowing for stray bytes takes a third longer, and few blocks have any.
    for encoding in ("utf8", "utf8-lossy"):
        with suppress(pl.exceptions.ComputeError):
            return pl.read_csv(
                block,
                columns=positions,
                separator=layout.separator or ",",
                quote_char='"' if layout.quoted else None,
                encoding=encoding,
                infer_schema=False,
                truncate_ragged_lines=True,
            )
    raise _stray_quote(file)


def _utf8(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else text.encode()


def _rest_of_row(file: File, text: IO, block: bytes, quoted: bool) -> Iterator[bytes]:
    """A block must end with a row, and after an odd number of quotation marks a line end is inside a cell."""
    size, quotes = len(block) - block.rfind(b"\n"), block.count(b'"') if quoted else None
    while line := _utf8(text.readline(MAX_ROW_BYTES)):
        yield line
        size += len(line)
        quotes = None if quotes is None else (quotes + line.count(b'"')) % 2
        if size >= MAX_ROW_BYTES:
            raise _stray_quote(file) if quotes and line.endswith(b"\n") else row_too_long(file.name)
        if not quotes:
            return


def _stray_quote(file: File) -> InputError:
    return InputError(
        f"{file.name} has a quotation mark that does not enclose a whole cell, or was cut short. If its cells are "
        "not quoted, turn quotes off; otherwise save it again from a spreadsheet.",
        Remedy("quoted", value="no"),
    )
