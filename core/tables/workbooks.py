"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections import defaultdict
from dataclasses import replace

import fastexcel
import numpy as np
import polars as pl

from core.errors import InputError
from core.tables.durations import stopwatch_text
from core.tables.frames import cell_grid
from core.tables.grid import Grid
from core.tables.limits import MAX_SHEET_CELLS, MAX_WHOLE_BYTES, check_columns, check_rows, check_size
from core.tables.sheet_shapes import SheetShape, sheet_shapes, xls_shapes


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def sheet_grids(name: str, content: bytes, earlier_rules: bool) -> list[Grid]:
    """Return a grid for each sheet, the hidden ones last. The `earlier_rules` leave merged cells in .xls unread."""
    shapes, is_open_document = {}, False
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(name, sum(entry.file_size for entry in archive.infolist()), MAX_WHOLE_BYTES)
            shapes, is_open_document = sheet_shapes(archive), "content.xml" in archive.namelist()
        _check_extent(name, shapes)
    elif not earlier_rules:
        shapes = xls_shapes(content)
    workbook, grids = fastexcel.read_excel(content), []
    for title in workbook.sheet_names:
        sheet = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
        check_rows(f"{name} ({title})", sheet.height)
        cells = sheet.to_polars()
        if is_open_document:
            # Its time cells are null when asked for as text.
            times = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="duration").to_polars()
            cells = cells.select(pl.coalesce(column, stopwatch_text(times[column])) for column in cells.columns)
        if title in shapes and shapes[title].merged and cells.width:
            cells = _filled_down(cells, shapes[title], sheet.selected_columns[0].absolute_index)
        grids.append((sheet.visible != "visible", replace(cell_grid(name, cells.lazy()), sheet=title)))
    return [grid for _, grid in sorted(grids, key=lambda pair: pair[0])]


def _check_extent(name: str, shapes: dict[str, SheetShape]) -> None:
    """The library would take memory for every cell up to the last, empty or not, and end the process for want of it."""
    cells = {title: shape.rows * shape.columns for title, shape in shapes.items()}
    if sum(cells.values()) > MAX_SHEET_CELLS:
        title = max(cells, key=cells.__getitem__)
        raise InputError(
            f"The sheet “{title}” of {name} reaches to cell {shapes[title].last_cell}, which takes the workbook past "
            f"the limit of {MAX_SHEET_CELLS:,} cells. Delete whatever lies beyond the table, or save it as CSV."
        )
    for title, shape in shapes.items():
        check_columns(f"{name} ({title})", shape.columns)


def _filled_down(cells: pl.DataFrame, shape: SheetShape, first_column: int) -> pl.DataFrame:
    """A merged range holds its value in the first cell only, and means it for every row."""
    origins: defaultdict[int, np.ndarray] = defaultdict(lambda: np.arange(len(cells)))
    for column, first, last in shape.merged:
        if last > first and 0 <= column - first_column < cells.width:
            origins[column - first_column][first : last + 1] = first
    return cells.with_columns(cells.to_series(column).gather(rows) for column, rows in origins.items())
