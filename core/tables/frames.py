"""A grid from a table that a library has read for us."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from core.tables.grid import TOP_ROWS, Grid
from core.tables.limits import check_columns, check_rows

BATCH_ROWS = 250_000


def as_text(position: int, kind: pl.DataType) -> pl.Expr:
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


def named_grid(name: str, frame: pl.LazyFrame) -> Grid:
    """For a file with typed, named columns: the names become its first row."""
    schema = frame.collect_schema()
    check_columns(name, len(schema))
    check_rows(name, frame.select(pl.len()).collect().item())
    cells = frame.select(as_text(index, kind).alias(str(index)) for index, kind in enumerate(schema.dtypes()))
    header = pl.LazyFrame({str(index): [column] for index, column in enumerate(schema.names())})
    return replace(cell_grid(name, pl.concat([header, cells])), header_row=1)


def cell_grid(name: str, cells: pl.LazyFrame) -> Grid:
    """For a rectangle of text."""
    count, height = len(cells.collect_schema()), cells.select(pl.len()).collect().item()

    def batches(width: int, positions: list[int]) -> Iterator[tuple[pl.DataFrame, float]]:
        wanted = cells.select(
            (pl.nth(at) if at < count else pl.lit(None, pl.String)).alias(str(at)) for at in positions
        )
        for start in range(0, height, BATCH_ROWS):
            yield wanted.slice(start, BATCH_ROWS).collect(), min(1, (start + BATCH_ROWS) / height)

    return Grid(name, [[cell or "" for cell in row] for row in cells.head(TOP_ROWS).collect().rows()], batches)
