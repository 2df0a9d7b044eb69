"""The order of events, how long each took, and the sessions they fall in."""

import re
from dataclasses import dataclass, replace

import numpy as np

from core.data.actions import Labels
from core.data.recipe import SESSION_GAP, UNITS, ReadingQuestion, Recipe, Timing
from core.data.remarks import Remark
from core.jobs import Job
from core.reading.columns import Columns
from core.reading.presets import DATASHOP, Preset
from core.tables.cells import numbers
from core.tables.table import words
from core.tables.times import DAY, Clock, dated, is_stopwatch, is_written, spans, written_clock

TIMED_ROLES = ("time", "date", "end", "duration", "order")
_UNIT_WORDS = {
    "ms": "ms|msecs?|millis|milliseconds?",
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hours?",
}
_SERIAL_DAYS = (32874, 58440)  # 1990 to 2060, as spreadsheets count


@dataclass(frozen=True, eq=False)
class EventOrder:
    """Every logged event, action or not, by student and then by time."""

    rows: np.ndarray  # indices into the columns
    first: np.ndarray  # whether it is its student's first
    gap: np.ndarray | None = None  # seconds since the student's previous event
    pause: np.ndarray | None = None  # whether a long pause came before it
    whole_minutes: bool = False


class Timer:
    """Reads the times of the `logged` rows. `asked` is the recipe before any guess."""

    def __init__(
        self, columns: Columns, student: Labels, logged: np.ndarray, recipe: Recipe, asked: Recipe, preset: Preset
    ) -> None:
        self.columns, self.student, self.logged = columns, student, logged
        self.recipe, self.asked, self.preset = recipe, asked, preset
        self.clock: Clock | None = None

    def timeline(self, job: Job) -> EventOrder:
        rows = np.flatnonzero(self.logged).astype(np.int32)
        for column in self.recipe.role("order"):
            rows = rows[np.argsort(self._numbers(column, "a number")[rows], kind="stable")]
        student = self.student.codes[rows]
        rows = rows[
            np.argsort(student.astype(np.uint16) if len(self.student.names) < 65536 else student, kind="stable")
        ]
        first = np.diff(self.student.codes[rows], prepend=-1) != 0
        self.clock = self._clock("time", rows, first, job)
        if self.clock is None:
            return EventOrder(rows, first)
        job.check()
        line = self._arranged(self.clock.seconds, rows, first)
        if self.clock.month_first is not None:
            self._check_date_order(line, self._arranged(self.clock.month_first, rows, first))
        return line

    def durations(
        self, line: EventOrder, rule: Timing, session: np.ndarray | None, hint: np.ndarray, job: Job
    ) -> tuple[np.ndarray | None, tuple[Remark, ...]]:
        """Each event's duration, and where they came from or why there are none.

        `session` numbers each event's session, and `hint` marks the hints.
        """
        stated, column = self._stated(line, job), self.recipe.role("duration") or self.recipe.role("end")
        if stated is not None and self.preset is not DATASHOP:
            return stated, (Remark("stated-hints-too" if self.recipe.hints_until_next else "stated", column),)
        gap = None if line.whole_minutes else line.gap
        if gap is not None and session is not None and rule != "with-pauses":
            # A pause between sessions is nobody's duration. An event of no session ends none.
            latest = session[last_known((session >= 0) | line.first)]
            gap = np.where(np.diff(latest, prepend=-1) != 0, np.nan, gap)
        if stated is not None and gap is not None:
            backward, origin = np.where(stated > 0, stated, gap), Remark("stated-or-clock", column)
        elif stated is not None and 3 * (stated > 0).sum() > (stated == 0).sum():
            backward, origin = stated, Remark("stated", column)
        elif gap is not None:
            backward, origin = gap, Remark("since-previous")
        else:
            return None, (Remark("whole-minutes" if line.whole_minutes else "no-times"),)
        forward = np.where(np.append(line.first[1:], True), np.nan, np.roll(backward, -1))
        if rule == "until-next":
            return forward, (Remark("until-next"),)
        if self.recipe.hints_until_next:
            return np.where(hint, forward, backward), (origin, Remark("hints-until-next"))
        return backward, (origin,)

    def _numbers(self, column: str, expected: str) -> np.ndarray:
        cells = self.columns.text(column, self.logged)
        with self.columns.reading(column, cells, expected, self.asked):
            return numbers(cells, self.recipe.decimal_comma, self.columns.table.source.separator)

    def _clock(self, role: str, rows: np.ndarray, first: np.ndarray, job: Job) -> Clock | None:
        if not self.recipe.role(role):
            return None
        (column,) = self.recipe.role(role)
        cells = self.columns.text(column, self.logged)
        for day in self.recipe.role("date"):
            cells = dated(cells, self.columns.text(day, self.logged))
        written = is_written(cells)
        if is_stopwatch(cells, self.recipe.time_unit == "s"):
            with self.columns.reading(column, cells, "a time", self.asked):
                clock = Clock(spans(cells, self.recipe.decimal_comma, None)[0], dated=False)
        elif written:
            with self.columns.reading(column, cells, "a date and time", self.asked):
                clock = written_clock(cells, self.recipe.day_first, job)
        else:
            clock = self._counted_clock(column, rows, first)
        if np.isnan(clock.seconds).all():
            return None
        if not clock.dated and not self.asked.role(role) and _is_doubtful(clock.seconds[rows], first, written):
            raise self._what_is(column)
        return clock

    def _counted_clock(self, column: str, rows: np.ndarray, first: np.ndarray) -> Clock:
        values = self._numbers(column, "a time")
        known = values[~np.isnan(values)]
        if not len(known):
            return Clock(values)
        middle, unit = np.median(known), self.recipe.time_unit or self._named_unit(column)
        is_serial = _SERIAL_DAYS[0] < known.min() and known.max() < _SERIAL_DAYS[1]
        if unit is None and middle > 1e8:
            # Seconds, or thousandths of them and finer, since 1970.
            return Clock(values / 1000 ** int(np.log10(middle / 1e8) // 3))
        if unit == "days" or (
            unit is None and is_serial and ((known.round(3) != known).any() or "date" in words(column))
        ):
            return Clock((values * DAY).round(_serial_digits(known)))
        if unit is None:
            steps = np.abs(_steps(values[rows], first))
            self._check_unit(column, steps[steps > 0], "time_unit")
        return Clock(values * UNITS[unit or "s"], dated=middle > 1e8)

    def _named_unit(self, column: str) -> str | None:
        """From the column's name, or from a row of units below it."""
        table = self.columns.table
        for text in (words(column), words("".join(table.sample(column)[:1]))):
            for unit, pattern in _UNIT_WORDS.items():
                if re.search(rf"(^|[a-z] |duration|time)({pattern})$", text):
                    return unit
        return None

    def _check_unit(self, column: str, lengths: np.ndarray, choice: str) -> None:
        if len(lengths) and np.median(lengths) >= 1000:
            raise ReadingQuestion(
                f"By “{column}”, a typical action takes {np.median(lengths):,.0f}. Is that seconds or milliseconds?",
                self.asked,
                {
                    caption: replace(self.asked, **{choice: unit})  # type: ignore[arg-type]
                    for caption, unit in (("Milliseconds", "ms"), ("Seconds", "s"))
                },
            )

    def _what_is(self, column: str) -> ReadingQuestion:
        return ReadingQuestion(
            f"“{column}” has no dates, and runs both forward and backward within a student. What does it hold?",
            self.asked,
            {
                "A clock: sort by it": self.asked.with_roles({"time": (column,)}),
                "How long each action took": self.asked.with_roles({"duration": (column,), "time": ()}),
                "Neither: keep the file’s order": self.asked.with_roles({"time": ()}),
            },
        )

    def _check_date_order(self, one: EventOrder, other: EventOrder) -> None:
        assert one.gap is not None
        assert other.gap is not None
        hour = 3600
        same_gaps = np.allclose(np.minimum(one.gap, hour), np.minimum(other.gap, hour), equal_nan=True)
        if not (same_gaps and np.array_equal(one.rows, other.rows)):
            column = (self.recipe.role("date") or self.recipe.role("time"))[0]
            example = self.columns.text(column, self.logged).drop_nulls()[0].strip()
            raise ReadingQuestion(
                f"The dates in “{column}”, such as {example}, could have the day or the month first, and it changes "
                "the order or the durations of actions. Which comes first?",
                self.asked,
                {"The day": replace(self.asked, day_first=True), "The month": replace(self.asked, day_first=False)},
            )

    def _arranged(self, seconds: np.ndarray, rows: np.ndarray, first: np.ndarray) -> EventOrder:
        forward, backward = _directions(seconds[rows], first)
        newest_first = backward > 2 * forward or (self.preset.newest_first and backward >= forward)
        student = np.cumsum(first, dtype=np.int32)
        if newest_first and not self.recipe.role("order"):
            rows = rows[::-1][np.argsort(student[::-1], kind="stable")]
        # A row with no time stays behind the row that it follows in the file.
        filled = seconds[rows]
        if np.isnan(filled).any():
            filled = filled[last_known(~np.isnan(filled) | first)]
            filled = np.nan_to_num(filled, nan=-np.inf, neginf=-np.inf)
        with np.errstate(invalid="ignore"):
            if (_steps(filled, first) < 0).any():
                order = np.lexsort((filled, student))
                rows, filled = rows[order], filled[order]
            pause = (_steps(filled, first) > 60 * (self.recipe.session_gap or SESSION_GAP) + 1e-4) & np.roll(
                filled > -np.inf, 1
            )
        del filled
        times = seconds[rows]
        # Rounded, or 10.1 - 4.1 would fall short of a τ of 6.
        gap = _steps(times, first).round(4)
        return EventOrder(rows, first, gap, pause, self._in_whole_minutes(seconds))

    def _in_whole_minutes(self, seconds: np.ndarray) -> bool:
        """Of the whole log, or of one of its files that is too long for that to be chance."""
        starts = np.searchsorted(self.columns.row, [before for _, before in self.columns.files[1:]], "right")
        files = [times[~np.isnan(times)] for times in np.split(seconds, starts)]
        coarse = [not (times[:1000] % 60).any() and not (times % 60).any() for times in files]
        return all(coarse) or any(is_coarse and len(times) > 20 for is_coarse, times in zip(coarse, files, strict=True))

    def _stated(self, line: EventOrder, job: Job) -> np.ndarray | None:
        """The durations that the log states itself."""
        if self.recipe.role("duration"):
            seconds = self._spans(self.recipe.role("duration")[0])[line.rows]
        elif self.clock and (end := self._clock("end", line.rows, line.first, job)):
            if line.whole_minutes and not (end.seconds % 60 > 0).any():
                return None
            seconds = (end.seconds - self.clock.seconds)[line.rows].round(4)
        else:
            return None
        seconds[seconds < 0] = np.nan
        return None if np.isnan(seconds).all() else seconds

    def _spans(self, column: str) -> np.ndarray:
        cells = self.columns.text(column, self.logged)
        with self.columns.reading(column, cells, "a duration", self.asked):
            values, written = spans(cells, self.recipe.decimal_comma, self.columns.table.source.separator)
        unit = self.recipe.duration_unit or self._named_unit(column)
        if unit is None and self.preset.roles is None:
            self._check_unit(column, values[(values > 0) & ~written], "duration_unit")
        return np.where(written, values, values * UNITS[unit or "s"]).round(6)


def last_known(known: np.ndarray) -> np.ndarray:
    """For each position, the last one up to it that is `known`."""
    return np.maximum.accumulate(np.where(known, np.arange(len(known), dtype=np.int32), 0))


def _steps(times: np.ndarray, first: np.ndarray) -> np.ndarray:
    steps = np.empty(len(times))
    np.subtract(times[1:], times[:-1], out=steps[1:])
    steps[first] = np.nan
    return steps


def _directions(times: np.ndarray, first: np.ndarray) -> tuple[int, int]:
    """How often the clock goes forward, and how often back."""
    steps = _steps(times, first)
    return int((steps > 0).sum()), int((steps < 0).sum())


def _is_doubtful(times: np.ndarray, first: np.ndarray, written: bool) -> bool:
    """Sorting by a column of durations, or by a clock that starts again, would scramble the actions."""
    forward, backward = _directions(times, first)
    if written or not min(forward, backward):
        return min(forward, backward) > 0
    if backward < forward / 3:
        falls = np.flatnonzero(_steps(times, first) < 0)
        return bool(len(falls) > 2 and np.mean(times[falls] < times[falls - 1] / 4) > 0.9)
    # Durations crowd together and have a long tail. The times of unsorted rows spread out.
    crowded = np.nanmedian(_steps(times[np.lexsort((times, np.cumsum(first)))], first)) <= 1
    tailed = len(times) > 30 and np.nanmax(times) > 8 * np.nanmedian(times)
    return bool(forward >= backward / 3 and (crowded or tailed))


def _serial_digits(days: np.ndarray) -> int:
    """Spreadsheets round their day counts, which leaves whole seconds a little off."""
    digits = next((digits for digits in range(5, 9) if (days.round(digits) == days).all()), 8)
    seconds = days * DAY
    return 0 if (np.abs(seconds - seconds.round()) <= DAY * 10.0**-digits).all() else 3
