"""A log's columns of times and of durations, as seconds."""

import numpy as np

from core.data.options import UNIT_NAMES
from core.data.recipe import UNITS, ReadingQuestion, Recipe
from core.data.remarks import Remark
from core.jobs import Job
from core.reading.columns import Columns
from core.reading.time_units import (
    check_plausible,
    named_unit,
    outrun_clock,
    unit_by_clock,
    unit_by_durations,
    unit_question,
)
from core.tables.cells import numbers
from core.tables.table import words
from core.tables.times import DAY, SERIAL_DAYS, Clock, dated, is_stopwatch, is_written, since_1970, spans, written_clock


class Clocks:
    """Reads the `logged` rows. `asked` is the recipe before any guess."""

    def __init__(self, columns: Columns, logged: np.ndarray, recipe: Recipe, asked: Recipe) -> None:
        self.columns, self.logged, self.recipe, self.asked = columns, logged, recipe, asked
        self.notes: list[Remark] = []
        self._time_unit = recipe.time_unit  # once it is found for the start, it holds for the end too
        self._offsets: np.ndarray | float = 0.0  # and so do these

    def numbers(self, column: str, expected: str) -> np.ndarray:
        cells = self.columns.text(column, self.logged)
        with self.columns.reading(column, cells, expected, self.asked):
            return numbers(cells, self.recipe.decimal_comma, self.columns.table.source.separator)

    def clock(self, role: str, rows: np.ndarray, first: np.ndarray, job: Job) -> Clock | None:
        """The `rows` are by student, and `first` marks each student's first."""
        if not self.recipe.role(role):
            return None
        (column,) = self.recipe.role(role)
        cells = self.columns.text(column, self.logged)
        for day in self.recipe.role("date"):
            cells = dated(cells, self.columns.text(day, self.logged))
        are_packed_days = cells.drop_nulls().head(200).str.contains(r"^(19|20)\d\d(0\d|1[0-2])[0-3]\d$").all()
        written = is_written(cells) or (are_packed_days and not self._time_unit)
        if is_stopwatch(cells, self.recipe.time_unit == "s"):
            with self.columns.reading(column, cells, "a time", self.asked):
                clock = Clock(spans(cells, self.recipe.decimal_comma, None)[0], dated=False)
        elif written:
            with self.columns.reading(column, cells, "a date and time", self.asked):
                clock = written_clock(cells, self.recipe.date_order, job)
        else:
            clock = self._counted(column, rows, first)
        if np.isnan(clock.seconds).all():
            return None
        if not clock.dated:
            if role == "time":
                self._offsets = self._session_offsets(clock.seconds, rows, first)
            clock = Clock(clock.seconds + self._offsets, dated=False)
        is_guessed = role == "time" and not self.asked.role(role)
        if is_guessed and not clock.dated and _is_doubtful(clock.seconds[rows], first, written):
            raise self._what_is(column)
        return clock

    def durations(self, rows: np.ndarray, gaps: np.ndarray | None, is_known_format: bool) -> np.ndarray:
        """Of these rows. The clock's `gaps` between them overrule a unit that the column's name gets wrong."""
        (column,) = self.recipe.role("duration")
        values, written = (each[rows] for each in self._spans(column))
        unit = self.recipe.duration_unit or named_unit(self.columns.table, column)
        if not self.recipe.duration_unit and not written.all():
            bare = np.where(written, np.nan, values)
            shown = None if gaps is None else unit_by_clock(bare, gaps)
            if shown and shown != (unit or "s"):
                self._note_unit(column, shown, "time")
            elif not shown and gaps is not None and outrun_clock(bare * UNITS[unit or "s"], gaps):
                question = f"The durations in “{column}” are far longer than the clock allows. Are they milliseconds?"
                raise unit_question(question, ("ms", "s", unit or "s"), "duration_unit", self.asked)
            elif not (shown or unit or is_known_format):
                check_plausible(column, bare[bare > 0], "duration_unit", self.asked)
            unit = shown or unit
        return np.where(written, values, values * UNITS[unit or "s"]).round(6)

    def _session_offsets(self, seconds: np.ndarray, rows: np.ndarray, first: np.ndarray) -> np.ndarray | float:
        """Per row, what puts sessions one after another where the clock starts again in each, as a video's does."""
        for column in self.recipe.role("session"):
            begins = first | (np.diff(self.columns.labels(column).codes[rows], prepend=-2) != 0)
            times, starts = seconds[rows], np.flatnonzero(begins)
            earliest, latest = np.fmin.reduceat(times, starts), np.fmax.reduceat(times, starts)
            overlaps = ((earliest[1:] < latest[:-1]) & (latest[1:] > earliest[:-1]))[~first[starts[1:]]]
            if 2 * overlaps.sum() > len(overlaps) and not (gaps_of(times, begins) < 0).any():
                offsets = np.zeros(len(seconds))
                offsets[rows] = np.cumsum(begins) * DAY * np.ceil(np.nanmax(times) / DAY + 1)
                self.notes.append(Remark("clock-per-session", (column,)))
                return offsets
        return 0.0

    def _spans(self, column: str) -> tuple[np.ndarray, np.ndarray]:
        cells = self.columns.text(column, self.logged)
        with self.columns.reading(column, cells, "a duration", self.asked):
            return spans(cells, self.recipe.decimal_comma, self.columns.table.source.separator)

    def _note_unit(self, column: str, unit: str, other_role: str) -> None:
        self.notes.append(Remark("unit-by-clock", (column, UNIT_NAMES[unit].lower(), *self.recipe.role(other_role))))

    def _counted(self, column: str, rows: np.ndarray, first: np.ndarray) -> Clock:
        values = self.numbers(column, "a time")
        known = values[~np.isnan(values)]
        if not len(known):
            return Clock(values)
        middle, unit = np.median(known), self._time_unit or named_unit(self.columns.table, column)
        is_serial = SERIAL_DAYS[0] < known.min() and known.max() < SERIAL_DAYS[1]
        is_date = bool({"date", "dates", "day", "days"} & set(words(column).split()))
        if unit is None and middle > 1e8 and (seconds := since_1970(values)) is not None:
            return Clock(seconds)
        if unit is None and is_date and np.abs(known).max() < 5000:
            unit = "days"
            self.notes.append(Remark("counts-days", (column,)))
        if unit == "days" or (unit is None and is_serial and ((known.round(3) != known).any() or is_date)):
            return Clock((values * DAY).round(_serial_digits(known)))
        self._time_unit = unit = unit or self._unnamed_unit(column, np.abs(gaps_of(values[rows], first)), rows)
        return Clock(values * UNITS[unit], dated=middle > 1e8)

    def _unnamed_unit(self, column: str, steps: np.ndarray, rows: np.ndarray) -> str:
        """That in which the clock's `steps` are the durations beside it, or else seconds."""
        for other in self.recipe.role("duration"):
            values, written = self._spans(other)
            own = self.recipe.duration_unit or named_unit(self.columns.table, other)
            seconds = np.where(written, values, values * UNITS[own] if own else np.nan)
            if shown := unit_by_durations(steps, seconds[rows]):
                if shown != "s":
                    self._note_unit(column, shown, "duration")
                return shown
        check_plausible(column, steps[steps > 0], "time_unit", self.asked)
        return "s"

    def _what_is(self, column: str) -> ReadingQuestion:
        return ReadingQuestion(
            f"“{column}” has no dates, and runs both forward and backward within a student. What does it hold?",
            self.asked,
            {
                "A clock: sort by it": self.asked.with_roles({"time": (column,)}),
                "How long each action took": self.asked.with_roles({"duration": (column,), "time": ()}),
                "Neither: keep the file’s order": self.asked.with_roles({"time": (), "order": ()}),
            },
        )


def gaps_of(times: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Each time less the one before it; NaN at each student's `first`."""
    gaps = np.empty(len(times))
    np.subtract(times[1:], times[:-1], out=gaps[1:])
    gaps[first] = np.nan
    return gaps


def directions(times: np.ndarray, first: np.ndarray) -> tuple[int, int]:
    """How often the clock goes forward, and how often back."""
    gaps = gaps_of(times, first)
    return int((gaps > 0).sum()), int((gaps < 0).sum())


def _is_doubtful(times: np.ndarray, first: np.ndarray, written: bool) -> bool:
    """Sorting by a column of durations, or by a clock that starts again, would scramble the actions."""
    forward, backward = directions(times, first)
    if written or not min(forward, backward):
        return min(forward, backward) > 0
    if backward < forward / 3:
        falls = np.flatnonzero(gaps_of(times, first) < 0)
        return bool(len(falls) > 2 and np.mean(times[falls] < times[falls - 1] / 4) > 0.9)
    # Durations crowd together and have a long tail. The times of unsorted rows spread out.
    crowded = np.nanmedian(gaps_of(times[np.lexsort((times, np.cumsum(first)))], first)) <= 1
    tailed = len(times) > 30 and np.nanmax(times) > 8 * np.nanmedian(times)
    return bool(forward >= backward / 3 and (crowded or tailed))


def _serial_digits(days: np.ndarray) -> int:
    """Spreadsheets round their day counts, which leaves whole seconds a little off."""
    digits = next((digits for digits in range(5, 9) if (days.round(digits) == days).all()), 8)
    seconds = days * DAY
    return 0 if (np.abs(seconds - seconds.round()) <= DAY * 10.0**-digits).all() else 3
