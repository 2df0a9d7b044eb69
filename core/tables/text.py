"""CSV, TSV and their kin, read piece by piece so that memory does not grow with the file."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

import charset_normalizer
import polars as pl

from core.errors import InputError
from core.tables.grid import TOP_ROWS, File, Grid
from core.tables.limits import MAX_BYTES, MAX_ROW_BYTES, check_columns, check_size
from core.tables.source import SEPARATORS, Source

SAMPLE = 1 << 18
BLOCK = 1 << 23
csv.field_size_limit(MAX_ROW_BYTES)


def text_grid(file: File, source: Source) -> Grid:
    check_size(file.name, file.size, MAX_BYTES)
    encoding = source.encoding or _encoding(file)
    with file.open() as stream:
        try:
            text = io.TextIOWrapper(stream, encoding, errors="replace")  # type: ignore[type-var]
        except LookupError:
            raise InputError(f"“{encoding}” is not an encoding. Try utf-8, utf-16 or cp1252.") from None
        sample = (text.read(SAMPLE) + text.readline(MAX_ROW_BYTES)).removeprefix("\ufeff")
    if sample.count("\0") > max(1, len(sample) // 100):
        raise InputError(
            f"{file.name} is not a table. Open a CSV, text, Excel, SPSS or Parquet file, or a zip of them."
        )
    separator = source.separator or max("\t;,|", key=partial(_fit, sample))
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise InputError(f"“{separator}” cannot separate columns. Choose one of: {', '.join(SEPARATORS)}.")
    quoted = _uses_quotes(sample, separator) if source.quoted is None else source.quoted
    layout = Source(separator=separator, encoding=encoding, quoted=quoted)
    top = _rows(sample, separator, quoted)
    check_columns(file.name, max(map(len, top), default=0))
    return Grid(file.name, top, partial(_batches, file, layout), layout, sample.startswith('"'))


def _encoding(file: File) -> str:
    with file.open() as stream:
        # Plain ASCII says nothing, so show the detector the first lines that hold more.
        pieces = islice(iter(partial(stream.readlines, SAMPLE), []), 256)
        sample = next((piece for piece in map(b"".join, pieces) if not piece.isascii() or b"\0" in piece), b"")
    sample = sample[: len(sample) // 2 * 2] if b"\0" in sample else sample
    found = charset_normalizer.from_bytes(
        sample, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=1, preemptive_behaviour=False
    ).best()
    return found.encoding.replace("_", "-") if found else "utf-8"


def _rows(sample: str, separator: str, quoted: bool) -> list[list[str]]:
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return list(islice(csv.reader(io.StringIO(sample), delimiter=separator, quoting=quoting), TOP_ROWS))


def _fit(sample: str, separator: str) -> int:
    """How much like a table the sample looks: a row of plain words, over many rows as wide as it."""
    rows = _rows(sample, separator, _uses_quotes(sample, separator))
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
    edge = re.escape(separator)
    return '"' not in sample or bool(re.search(rf'(?:^|{edge})"(?:[^"]|"")*+"(?:$|{edge})', sample, re.MULTILINE))


def _batches(file: File, layout: Source, width: int, positions: list[int]) -> Iterator[tuple[pl.DataFrame, float]]:
    separator = layout.separator or ","
    header = separator.join(map(str, range(width + 1))) + "\n"
    with file.open() as stream:
        text = io.TextIOWrapper(stream, layout.encoding, errors="replace")  # type: ignore[type-var]
        start = text.read(1).removeprefix("\ufeff")
        while (block := text.read(BLOCK)) or start:
            pieces = [header, start, block, *_rest_of_row(file, text, layout, (start + block).count('"'))]
            start = ""
            try:
                frame = pl.read_csv(
                    "".join(pieces).encode(),
                    columns=positions,
                    separator=separator,
                    quote_char='"' if layout.quoted else None,
                    infer_schema=False,
                    truncate_ragged_lines=True,
                )
            except pl.exceptions.ComputeError:
                raise _stray_quote(file) from None
            yield frame, stream.tell() / max(file.size, 1)


def _rest_of_row(file: File, text: io.TextIOWrapper, layout: Source, quotes: int) -> Iterator[str]:
    """A block must end with a row, and a quoted cell can hold line ends."""
    size = 0
    while line := text.readline(MAX_ROW_BYTES):
        yield line
        size += len(line)
        quotes += line.count('"')
        if size >= MAX_ROW_BYTES:
            too_long = InputError(f"{file.name} has a row longer than the limit of {MAX_ROW_BYTES // 10**6} MB.")
            raise _stray_quote(file) if layout.quoted and quotes % 2 else too_long
        if not (layout.quoted and quotes % 2):
            return


def _stray_quote(file: File) -> InputError:
    return InputError(
        f"{file.name} has a quotation mark that does not enclose a whole cell, or was cut short. If its cells are "
        "not quoted, turn quotes off (--quoted no); otherwise save it again from a spreadsheet."
    )
