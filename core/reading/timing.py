"""The order of events, how long each took, and the sessions they fall in."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.actions import Labels
from core.data.options import OPTIONS
from core.data.recipe import SESSION_GAP, ReadingQuestion, Recipe, Timing
from core.data.remarks import Remark
from core.jobs import Job
from core.reading.clocks import Clocks, directions, gaps_of
from core.reading.columns import Columns
from core.reading.presets import DATASHOP, XAPI, Preset
from core.tables.dates import DateOrder
from core.tables.times import Clock

TIMED_ROLES = ("time", "date", "end", "duration", "order")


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
        self._clocks = Clocks(columns, logged, recipe, asked)
        self.notes = self._clocks.notes

    def timeline(self, job: Job) -> EventOrder:
        rows = np.flatnonzero(self.logged).astype(np.int32)
        student = self.student.codes[rows]
        rows = rows[
            np.argsort(student.astype(np.uint16) if len(self.student.names) < 65536 else student, kind="stable")
        ]
        first = np.diff(self.student.codes[rows], prepend=-1) != 0
        rows = self._numbered(rows, first)
        self.clock = self._clocks.clock("time", rows, first, job)
        if self.clock is None:
            return EventOrder(rows, first)
        job.check()
        if self.clock.others and self.preset.newest_first:
            self.clock = _running_backward(self.clock, self.logged)
        line = self._arranged(self.clock.seconds, rows, first)
        for seconds in self.clock.others.values():
            self._check_date_order(line, self._arranged(seconds, rows, first), (self.clock.order, *self.clock.others))
        if self.clock.order == "year":
            self.notes.append(Remark("year-first"))
        if self.clock.lacks_years:
            self.notes.append(Remark("no-years"))
        return line

    def is_in_file_order(self, line: EventOrder) -> bool:
        """Whether only the order of the rows says what came first. Within a wide row, the positions do."""
        if self.clock or self.recipe.role("order") or self.recipe.log.stand_in:
            return False
        per_row = self.columns.table.per_row
        return per_row == 1 or bool(np.nansum(gaps_of((self.columns.row[line.rows] - 1) // per_row, line.first)))

    def _numbered(self, rows: np.ndarray, first: np.ndarray) -> np.ndarray:
        """Each student's rows by the order column. One that was only guessed must hold up in the whole log."""
        for column in self.recipe.role("order"):
            values = self._clocks.numbers(column, "a number")
            ordered = rows[np.lexsort((values[rows], np.cumsum(first, dtype=np.int32)))]
            is_guessed = not self.asked.role("order") and self.preset.roles is None
            if not is_guessed or np.mean(gaps_of(values[ordered], first) == 0) <= 0.02:
                return ordered
            self.notes.append(Remark("order-repeats", (column,)))
            self.recipe = self.recipe.with_roles({"order": ()})
        return rows

    def durations(
        self, line: EventOrder, rule: Timing, session: np.ndarray | None, hint: np.ndarray, job: Job
    ) -> tuple[np.ndarray | None, tuple[Remark, ...]]:
        """Each event's duration, and where they came from or why there are none.

        `session` numbers each event's session, and `hint` marks the hints.
        """
        stated, column = self._stated(line, job), self.recipe.role("duration") or self.recipe.role("end")
        if stated is not None and self.preset not in (DATASHOP, XAPI):
            return stated, (Remark("stated-hints-too" if self.recipe.hints_until_next else "stated", column),)
        gap = None if line.whole_minutes else line.gap
        if gap is not None and session is not None and rule != "with-pauses":
            # A pause between sessions is nobody's duration. An event of no session ends none.
            latest = session[last_known((session >= 0) | line.first)]
            gap = np.where(np.diff(latest, prepend=-1) != 0, np.nan, gap)
        if stated is not None and self.preset is XAPI:
            # Only some statements say how long they took.
            by_clock, origin = (
                self._by_rule(gap, Remark("since-previous"), line, rule, hint) if gap is not None else (stated, ())
            )
            return np.where(np.isnan(stated), by_clock, stated), (Remark("stated-if-any", column), *origin)
        gap = None if gap is None else self._without_ties(gap)
        if stated is not None and gap is not None:
            return self._by_rule(np.where(stated > 0, stated, gap), Remark("stated-or-clock", column), line, rule, hint)
        if stated is not None and 3 * (stated > 0).sum() > (stated == 0).sum():
            return self._by_rule(self._without_ties(stated), Remark("stated", column), line, rule, hint)
        if gap is not None:
            return self._by_rule(gap, Remark("since-previous"), line, rule, hint)
        is_days = self.clock is not None and self.clock.is_whole_days
        return None, (Remark("whole-days" if is_days else "whole-minutes" if line.whole_minutes else "no-times"),)

    def _without_ties(self, seconds: np.ndarray) -> np.ndarray:
        """Return the durations with DataShop's zeros as unknown: its rows in one second were only logged together."""
        is_batched = self.preset is DATASHOP and not self.recipe.earlier_rules
        return np.where(seconds == 0, np.nan, seconds) if is_batched else seconds

    def _by_rule(
        self, backward: np.ndarray, origin: Remark, line: EventOrder, rule: Timing, hint: np.ndarray
    ) -> tuple[np.ndarray, tuple[Remark, ...]]:
        """From the time before each event."""
        forward = np.where(np.append(line.first[1:], True), np.nan, np.roll(backward, -1))
        if rule == "until-next":
            return forward, (Remark("until-next"),)
        if self.recipe.hints_until_next:
            return np.where(hint, forward, backward), (origin, Remark("hints-until-next"))
        return backward, (origin,)

    def _check_date_order(self, one: EventOrder, other: EventOrder, orders: tuple[DateOrder, ...]) -> None:
        assert one.gap is not None
        assert other.gap is not None
        hour = 3600
        same_gaps = np.allclose(np.minimum(one.gap, hour), np.minimum(other.gap, hour), equal_nan=True)
        if not (same_gaps and np.array_equal(one.rows, other.rows)):
            column = (self.recipe.role("date") or self.recipe.role("time"))[0]
            example = self.columns.text(column, self.logged).drop_nulls()[0].strip()
            raise ReadingQuestion(
                f"The dates in “{column}”, such as {example}, could have the {' or the '.join(orders)} first, and it "
                "changes the order or the durations of actions. Which comes first?",
                self.asked,
                {
                    f"The {each}": replace(self.asked, **OPTIONS["date_order"].settings(f"{each}-first"))
                    for each in orders
                },
            )

    def _arranged(self, seconds: np.ndarray, rows: np.ndarray, first: np.ndarray) -> EventOrder:
        forward, backward = directions(seconds[rows], first)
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
            if (gaps_of(filled, first) < 0).any():
                order = np.lexsort((filled, student))
                rows, filled = rows[order], filled[order]
            is_long = gaps_of(filled, first) > 60 * (self.recipe.session_gap or SESSION_GAP) + 1e-4
        pause = is_long & np.roll(filled > -np.inf, 1)
        del filled
        times = seconds[rows]
        # Rounded, or 10.1 - 4.1 would fall short of a τ of 6.
        gap = gaps_of(times, first).round(4)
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
            gap = None if line.whole_minutes else line.gap
            seconds = self._clocks.durations(line.rows, gap, is_known_format=self.preset.roles is not None)
        elif self.clock and (end := self._clocks.clock("end", line.rows, line.first, job)):
            if line.whole_minutes and not (end.seconds % 60 > 0).any():
                return None
            seconds = (end.others.get(self.clock.order, end.seconds) - self.clock.seconds)[line.rows].round(4)
        else:
            return None
        seconds[seconds < 0] = np.nan
        return None if np.isnan(seconds).all() else seconds


def last_known(known: np.ndarray) -> np.ndarray:
    """For each position, the last one up to it that is `known`."""
    return np.maximum.accumulate(np.where(known, np.arange(len(known), dtype=np.int32), 0))


def _running_backward(clock: Clock, logged: np.ndarray) -> Clock:
    """In a file that runs newest first, only the right reading of the dates does."""
    readings = {clock.order: clock.seconds, **clock.others}
    fitting = [order for order, seconds in readings.items() if not (np.diff(seconds[logged]) > 3600).any()]
    return replace(clock, seconds=readings[fitting[0]], order=fitting[0], others={}) if len(fitting) == 1 else clock
