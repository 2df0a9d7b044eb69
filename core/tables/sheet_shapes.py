"""How far each sheet of a workbook reaches, and which of its cells are merged. fastexcel tells neither."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

import polars as pl
import xlrd

PIECE = 1 << 20
_ADDRESS = r"([A-Z]{1,3})(\d{1,7})"
# A cell that is only formatted closes its own tag.
_FILLED = r'<(?:\w+:)?c (?:[^>]* )?r="[A-Z]{%s}\d+"(?:[^>]*[^/>])?>'


@dataclass
class SheetShape:
    rows: int = 0  # to the last cell that holds something
    columns: int = 0
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # column, first row and last row, each from 0

    @property
    def last_cell(self) -> str:
        letters, number = "", self.columns
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.rows}"


def sheet_shapes(workbook: zipfile.ZipFile) -> dict[str, SheetShape]:
    """By the sheets' names, for .xlsx and .ods."""
    members = workbook.namelist()
    if "content.xml" in members:
        with workbook.open("content.xml") as content:
            return _OpenDocument(content).shapes
    if "xl/workbook.xml" not in members:
        return {}
    links = ElementTree.fromstring(workbook.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
    shapes = {}
    for sheet in ElementTree.fromstring(workbook.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        path = next((paths.get(value) for key, value in sheet.items() if key.endswith("}id")), None)
        if path in members:
            with workbook.open(path) as content:
                shapes[sheet.get("name", "")] = _excel_shape(content)
    return shapes


def xls_shapes(content: bytes) -> dict[str, SheetShape]:
    """Return the merged cells of each sheet of an .xls workbook, whose format itself limits how far they reach."""
    # xlrd gives merged ranges only with the formatting, and would print its warnings among a command's output.
    workbook = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    return {
        sheet.name: SheetShape(merged=[(column, first, after - 1) for first, after, column, _ in sheet.merged_cells])
        for sheet in workbook.sheets()
    }


def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)


def _excel_shape(content: IO[bytes]) -> SheetShape:
    """The size that a sheet states may be stale or absent, so its cells are looked at."""
    shape, rest = SheetShape(), b""
    for piece in iter(partial(content.read, PIECE), b""):
        text = (rest + piece).decode("latin-1")
        rest = piece[-1000:]  # a tag that this piece cuts is whole in the next
        # Rows come in order, and only columns beyond Z can make a sheet too large.
        last = _addresses(text[-20_000:], "1,3") or _addresses(text, "1,3")
        is_wide = pl.Series([text]).str.contains('r="[A-Z]{2}').item()
        for letters, row in (*last, *(_addresses(text, "2,3") if is_wide else ())):
            shape.rows, shape.columns = max(shape.rows, row), max(shape.columns, _column_number(letters))
        for letters, first, _, final in (
            re.findall(f'mergeCell ref="{_ADDRESS}:{_ADDRESS}"', text) if "ref=" in text else ()
        ):
            shape.merged.append((_column_number(letters) - 1, int(first) - 1, int(final) - 1))
    return shape


def _addresses(text: str, letters: str) -> list[tuple]:
    """Each column with that many `letters` in its name, and the last row in which it holds something."""
    tags = pl.Series([text]).str.extract_all(_FILLED % letters).explode().drop_nulls()
    cells = tags.str.extract_groups(f' r="{_ADDRESS}"').struct.unnest()
    return cells.group_by("1").agg(pl.col("2").cast(pl.Int64).max()).drop_nulls().rows()


class _OpenDocument:
    """Its cells have no addresses, so they are counted."""

    def __init__(self, content: IO[bytes]) -> None:
        self.shapes: dict[str, SheetShape] = {}
        self._shape, self._rows, self._columns = SheetShape(), 0, 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(content)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._shape, self._rows = self.shapes.setdefault(attributes.get("table:name", ""), SheetShape()), 0
        elif tag == "table:table-row":
            self._rows, self._columns = self._rows + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._shape.rows, self._shape.columns = self._rows, max(self._shape.columns, self._columns)
            if spanned := int(attributes.get("table:number-rows-spanned", 0)):
                self._shape.merged.append((self._columns - 1, self._rows - 1, self._rows + spanned - 2))
