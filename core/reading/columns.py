"""The columns in use, held compactly, and read as names or numbers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import polars as pl

from core.data.actions import Labels
from core.data.recipe import ReadingQuestion, Recipe
from core.data.remarks import first_few
from core.errors import InputError, Remedy
from core.jobs import Job
from core.tables.cells import Ambiguous, Unreadable, tidy
from core.tables.dates import YearsNeeded
from core.tables.held import HeldTable
from core.tables.table import FILE_NAME, ROW, FileStarts, SourceTable, place_of

JOIN = " / "  # between the parts of a key


def fold(label: str) -> str:
    """What stays the same however a label was typed."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".") or label


def natural_key(name: str) -> tuple[list[str], str]:
    """Sorts S2 before S10."""
    return [part.zfill(24) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())], name


def is_among(names: Sequence[str], wanted: Iterable[str]) -> np.ndarray:
    chosen = set(wanted)
    return np.array([name in chosen for name in names], bool)


def dense(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys, which are not negative, and each key's place among them."""
    size = int(keys.max(initial=0)) + 1
    if size > max(len(keys), 1 << 16):
        distinct, places = np.unique(keys, return_inverse=True)
        return distinct, places.astype(np.int32)
    present = np.zeros(size, bool)
    present[keys] = True
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1).take(keys)


def per_row(values: Sequence | np.ndarray, codes: np.ndarray, blank: object, kind: type) -> np.ndarray:
    """From one value per name to one per row."""
    return np.append(np.asarray(values, kind), np.asarray(blank, kind)).take(codes)


def compact(labels: Labels, rows: np.ndarray) -> Labels | None:
    """These rows, with only the names that they use; None if all are blank."""
    distinct, places = dense(labels.codes[rows] + 1)
    names = tuple(labels.names[code - 1] for code in distinct.tolist() if code)
    return Labels(places - np.int32(len(distinct) - len(names)), names) if names else None


def in_natural_order(texts: Sequence[str], places: np.ndarray) -> Labels:
    """From some texts, and each row's place among them."""
    names = sorted(set(texts) - {""}, key=natural_key)
    code = {name: index for index, name in enumerate(names)}
    return Labels(np.array([code.get(text, -1) for text in texts], np.int32)[places], tuple(names))


class Columns:
    """Names repeat, so `named` columns are held as codes. A column of row `identity` is held as hashes."""

    def __init__(
        self, table: SourceTable, job: Job, named: Iterable[str], texts: Iterable[str] = (), identity: str | None = None
    ) -> None:
        self.table = table
        named, texts = list(dict.fromkeys(named)), list(dict.fromkeys(texts))
        wanted = [_column(table, name).cast(pl.Categorical(pl.Categories.random())).alias(f"n{name}") for name in named]
        wanted += [_column(table, name).alias(f"t{name}") for name in texts]
        if identity:
            cell = _column(table, identity)
            wanted.append(pl.when(cell.str.len_bytes() > 1).then(cell.hash()).alias(f"i{identity}"))
        positions = {int(position) for expression in wanted for position in expression.meta.root_names()}
        frame, self.files = table.read(positions, lambda cells: cells.select(ROW, *wanted), job)
        cells = _by_position(frame, table.stored)
        self.row = frame.drop_in_place(ROW).cast(pl.Int32).to_numpy()
        self.identity = frame[f"i{identity}"].rechunk() if identity else None
        self._labels = {name: _coded(frame.drop_in_place(f"n{name}")) for name in named}
        self._texts = {name: frame[f"t{name}"] for name in texts}
        self._held = _holding(table.stored, cells, self.files)

    @property
    def held(self) -> HeldTable:
        """These columns, as a study keeps them."""
        return self._held.result()

    def __len__(self) -> int:
        return len(self.row)

    def has(self, column: str) -> bool:
        """Whether it was read as one of the `named`."""
        return column in self._labels

    def labels(self, column: str) -> Labels:
        return self._labels[column]

    def text(self, column: str, rows: np.ndarray) -> pl.Series:
        """The column's cells, null but in these `rows`."""
        cells = self._texts[column]
        return cells if rows.all() else cells.set(pl.Series(~rows), None)

    def forget_texts(self) -> None:
        """They take most of the memory."""
        self._texts, self.identity = {}, None

    def empty(self) -> np.ndarray:
        own = [labels for name, labels in self._labels.items() if name != FILE_NAME]
        blank = np.logical_and.reduce([labels.codes < 0 for labels in own or self._labels.values()])
        for cells in self._texts.values() if blank.any() else ():
            blank[blank] = tidy(cells.filter(blank)).is_null().to_numpy()
        return blank

    def holds(self, column: str, values: Iterable[str]) -> np.ndarray:
        """Which rows hold one of these values, in any case. The value "" stands for a blank."""
        labels, wanted = self.labels(column), set(map(fold, values))
        return per_row([fold(name) in wanted for name in labels.names], labels.codes, "" in wanted, bool)

    def folded(self, column: str) -> Labels:
        """With the spellings of one name, such as Control and control, under the commonest."""
        labels = self.labels(column)
        counts = labels.counts()
        commonest: dict[str, int] = {}
        code = np.empty(len(counts), np.int32)
        for at in np.argsort(-counts, kind="stable").tolist():
            code[at] = commonest.setdefault(fold(labels.names[at]), at)
        return (
            labels if len(commonest) == len(code) else Labels(per_row(code, labels.codes, -1, np.int32), labels.names)
        )

    def combinations(self, columns: Sequence[str], folded: bool = False) -> tuple[np.ndarray, list[tuple[str, ...]]]:
        """The distinct combinations of these columns' cells, and each row's place among them."""
        places, combined = np.zeros(len(self), np.int32), [tuple[str, ...]()]
        for labels in map(self.folded if folded else self.labels, columns):
            names = ("", *labels.names)
            distinct, places = dense(places * np.int64(len(names)) + (labels.codes + 1))
            combined = [(*combined[key // len(names)], names[key % len(names)]) for key in distinct.tolist()]
        return places, combined

    def students(self, columns: Sequence[str], join: str = JOIN) -> Labels:
        """In natural order. One blank part makes a blank student."""
        places, combined = self.combinations(columns)
        for at, column in enumerate(columns):
            if whole := self.whole_numbers(column):
                combined = [(*parts[:at], whole.get(parts[at], parts[at]), *parts[at + 1 :]) for parts in combined]
        ids = [join.join(parts) if all(part.strip(".-–—?") for part in parts) else "" for parts in combined]
        students = in_natural_order(ids, places)
        if rounded := _rounded(students.names):
            raise InputError(
                f"{self.table.name} has the student id {rounded}: a spreadsheet has rounded a long id, so students "
                "cannot be told apart. Use the original export, or import that column as text."
            )
        if garbled := next((name for name in students.names if "\ufffd" in name), None):
            raise InputError(
                f"The student id “{garbled}” in {self.table.name} is not in the encoding that the file was read with. "
                "Choose another encoding, such as Windows-1252.",
                Remedy("encoding", value="cp1252"),
            )
        return students

    def whole_numbers(self, column: str) -> dict[str, str]:
        """From 7.0 to 7, where a column of ids has some both ways. Beside a 7.1, it is an id of its own."""
        names = self.labels(column).names
        parts = {name: found for name in names if (found := re.fullmatch(r"(\d+)[.,](\d+)", name))}
        whole = {name: found[1] for name, found in parts.items() if not found[2].strip("0")}
        return whole if len(whole) == len(parts) and len({whole.get(name, name) for name in names}) < len(names) else {}

    def place(self, index: int) -> tuple[str, str]:
        """A row's file and sheet, and its number there."""
        return place_of(int(self.row[index]), self.files, self.table.per_row)

    def where(self, index: int) -> str:
        name, row = self.place(index)
        return f"Row {row} of {name}"

    @contextmanager
    def reading(self, column: str, cells: pl.Series, expected: str, recipe: Recipe) -> Iterator[None]:
        """Word the failure to read one of a column's `cells`."""
        try:
            yield
        except Unreadable as error:
            found = f"{self.where(error.index)} has “{first_few([cells[error.index].strip()])}” in “{column}”"
            if isinstance(error, Ambiguous):
                raise ReadingQuestion(
                    f"{found}, where the mark could be the decimal or the thousands. Which is the decimal mark?",
                    recipe,
                    {
                        "A point: 1.5": replace(recipe, decimal_comma=False),
                        "A comma: 1,5": replace(recipe, decimal_comma=True),
                    },
                ) from None
            if isinstance(error, YearsNeeded):
                raise InputError(
                    f"{found}, with no year. The dates there go all round the calendar, so nothing shows which came "
                    "first. Add the years, or export a shorter period."
                ) from None
            raise InputError(
                f"{found}, which is not {expected}. Correct that cell or leave it empty, or choose another column."
            ) from None


def _rounded(ids: Sequence[str]) -> str | None:
    """A long id that was held as a number ends in zeros, in an exponent, or on a value that a float can hold."""
    long = [name for name in ids if 16 < len(name) < 40 and name.isdecimal()]
    too_many_for_chance = sum(len(name) - 16 for name in long) >= 4 and len(long) > 1
    if too_many_for_chance and all(name.endswith("00") or int(float(name)) == int(name) for name in long):
        return long[0]
    return next((name for name in ids if re.search(r"(^| )\d([.,]\d+[Ee]\+?|E\+)\d\d($| )", name)), None)


def _column(table: SourceTable, name: str) -> pl.Expr:
    # pl.col would take a name such as ^x$ or * for a pattern.
    return pl.col(str(table.columns.index(name)))


def _coded(cells: pl.Series) -> Labels:
    distinct = cells.unique().drop_nulls()
    cleaned = tidy(distinct.cast(pl.String))
    names = cleaned.drop_nulls().unique().sort()
    found = distinct.to_physical().to_numpy()
    code = np.full(int(found.max(initial=0)) + 2, -1, np.int16 if len(names) < 30_000 else np.int32)
    code[found] = (cleaned.rank("dense").cast(pl.Int32).fill_null(0) - 1).to_numpy()
    return Labels(code.take(cells.to_physical().fill_null(len(code) - 1).to_numpy()), tuple(names.to_list()))


def _holding(table: SourceTable, cells: pl.DataFrame, files: FileStarts) -> Future[HeldTable]:
    """The cells are packed on another core, while this one goes on with the reading."""
    packer = ThreadPoolExecutor(1)
    held = packer.submit(lambda: table if isinstance(table, HeldTable) else HeldTable.of(table, cells, files))
    packer.shutdown(wait=False)
    return held


def _by_position(frame: pl.DataFrame, table: SourceTable) -> pl.DataFrame:
    """Each column that was read, once. The frame's names are a letter and then the column's own."""
    own = (name for name in reversed(frame.columns[1:]) if name[1:] in table.columns)
    cells = {str(table.columns.index(name[1:])): frame[name] for name in own}
    return pl.DataFrame({ROW: frame[ROW], **cells})
