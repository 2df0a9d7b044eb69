"""When each sequence began: in days or weeks of a course or, without a clock, in parts of its student's work."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from core import apa
from core.data.actions import Actions
from core.sequences.cut import Sequences

Period = Literal["day", "week", "part"]
DAY = 86_400
LENGTHS = {"day": DAY, "week": 7 * DAY}
PARTS = 5
MOST_PERIODS = 800  # over two years of days, or fifteen of weeks. Each student has a count for each
STRAY = 0.002  # of the sequences: so few at either end, far from the others, do not stretch the course
EARLIEST_DATE, LATEST_DATE = 3e8, 8e9  # a clock outside these does not count from 1970


@dataclass(frozen=True)
class TimeScale:
    period: Period | None = None  # None suits it to the log
    start: float | None = None  # by the log's clock; None is the day on which the log begins
    own_start: bool = False  # each student's time runs from their own first day


@dataclass(frozen=True, eq=False)
class Calendar:
    period: Period
    time: np.ndarray  # per sequence, in periods since the start; NaN where it is unknown, or outside the periods
    count: int  # of periods
    start: float | None = None  # None with no clock, and where each student has their own

    @property
    def of_sequence(self) -> np.ndarray:
        """Each one's period, or -1."""
        return np.nan_to_num(self.time, nan=-1).astype(int)

    @property
    def names(self) -> list[str]:
        return [f"{self.period.capitalize()} {number + 1}" for number in range(self.count)]

    @property
    def start_date(self) -> datetime | None:
        is_dated = self.start is not None and EARLIEST_DATE < self.start < LATEST_DATE
        return datetime.fromtimestamp(self.start or 0, UTC) if is_dated else None

    @property
    def axis(self) -> str:
        """What its periods are."""
        if self.period == "part":
            return "Part of each student’s work (not real time)"
        since = "each student’s own start" if self.start is None else "the start"
        return f"{self.period.capitalize()}s from {f'{date.day} {date:%B %Y}' if (date := self.start_date) else since}"

    @property
    def note(self) -> str:
        outside = apa.counted(int(np.isnan(self.time).sum()), "sequence")
        return f"Left out, for having no time within these periods: {outside}." if np.isnan(self.time).any() else ""


def credible_clock(actions: Actions) -> np.ndarray:
    """Return each action's time, or NaN. Among real dates, one near 1970 is from a clock that was never set."""
    clock = np.full(len(actions), np.nan) if actions.clock is None else actions.clock
    is_date = (clock > EARLIEST_DATE) & (clock < LATEST_DATE)
    return np.where(is_date, clock, np.nan) if 2 * is_date.sum() > np.isfinite(clock).sum() else clock


def periods_for(actions: Actions) -> tuple[Period, ...]:
    """Return the kinds of period that the log allows, the most fitting first. Each can hold the whole log."""
    clock = credible_clock(actions)
    if np.isnan(clock).all():
        return ("part",)
    first, early, late, last = np.nanquantile(clock, [STRAY, 0.005, 0.995, 1 - STRAY])
    days = (late - early) / DAY
    by_clock: tuple[Period, ...] = ("week", "day") if days > 20 else ("day", "week") if days > 2 else ()
    return *(period for period in by_clock if last - first < MOST_PERIODS * LENGTHS[period]), "part"


def calendar_of(actions: Actions, sequences: Sequences, scale: TimeScale) -> Calendar:
    allowed = periods_for(actions)
    period = scale.period if scale.period in allowed else allowed[0]
    if period == "part":
        parts = PARTS if np.median(sequences.per_student) >= PARTS else 2
        return Calendar("part", parts * (sequences.position + 0.5) / sequences.per_student[sequences.student], parts)
    began, length, start = credible_clock(actions)[sequences.first_actions], LENGTHS[period], None
    if scale.own_start:
        first = np.full(len(sequences.students), np.nan)
        np.fmin.at(first, sequences.student, began)
        time = (began - first[sequences.student] // DAY * DAY) / length
    else:
        start = first_day(began) if scale.start is None else scale.start
        time = (began - start) / length
    time[(time < 0) | (time >= MOST_PERIODS)] = np.nan
    count = int(np.nanquantile(time, 1 - STRAY, method="higher")) + 1 if np.isfinite(time).any() else 1
    return Calendar(period, np.where(time < count, time, np.nan), count, start)


def first_day(times: np.ndarray) -> float:
    """Return the midnight before the first of these times, passing over a few that are over a week before the rest."""
    nearly_first = np.nanquantile(times, STRAY, method="lower")
    return float(times[times > nearly_first - 7 * DAY].min() // DAY * DAY)
