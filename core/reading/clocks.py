"""A log's columns of times and of durations, as seconds."""

from dataclasses import replace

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
from core.tables.durations import spans
from core.tables.times import DAY, Clock, dated
from core.tables.timestamps import LEAST_SINCE_1970, counted_days, counted_times, names_days, written_times

MOST_COURSE_DAYS = 5000  # a larger number under a heading such as "date" does not count the days of a course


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
            cells = dated(cells, self.columns.text(day, self.logged), below_zero=not self.recipe.earlier_rules)
        with self.columns.reading(column, cells, "a date and time", self.asked):
            written = written_times(
                cells, job, self.recipe.date_order, self.recipe.time_unit, self.recipe.decimal_comma
            )
        clock = written or self._counted(column, rows, first)
        if np.isnan(clock.seconds).all():
            return None
        if not clock.dated:
            if role == "time":
                self._offsets = self._session_offsets(clock.seconds, rows, first)
            clock = replace(clock, seconds=clock.seconds + self._offsets)
        is_guessed = role == "time" and not self.asked.role(role)
        if is_guessed and not clock.dated and _is_doubtful(clock.seconds[rows], first, written is not None):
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
        unit, is_date = self._time_unit or named_unit(self.columns.table, column), names_days(column)
        is_large = np.median(known) > LEAST_SINCE_1970
        if unit is None and is_date and np.abs(known).max() < MOST_COURSE_DAYS:
            unit = "days"
            self.notes.append(Remark("counts-days", (column,)))
        if unit == "days":
            return (None if is_large else counted_times(values, are_dates=True)) or counted_days(values)
        if unit is None and (clock := counted_times(values, is_date)):
            return clock
        self._time_unit = unit = unit or self._unnamed_unit(column, np.abs(gaps_of(values[rows], first)), rows)
        return Clock(values * UNITS[unit], dated=bool(is_large))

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
