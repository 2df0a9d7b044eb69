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
MOST_PERIODS = 120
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
        return f"Left out, for having no time within these periods: {outside}." * bool(np.isnan(self.time).any())


def periods_for(actions: Actions) -> tuple[Period, ...]:
    """Those that the log allows, the most fitting first."""
    clock = np.empty(0) if actions.clock is None else actions.clock[np.isfinite(actions.clock)]
    days = np.ptp(np.quantile(clock[:: 1 + len(clock) // 20_000], [0.005, 0.995])) / DAY if len(clock) else 0
    return ("week", "day", "part") if days > 20 else ("day", "week", "part") if days > 2 else ("part",)


def calendar_of(actions: Actions, sequences: Sequences, scale: TimeScale) -> Calendar:
    allowed = periods_for(actions)
    period = scale.period if scale.period in allowed else allowed[0]
    if period == "part" or actions.clock is None:
        parts = PARTS if np.median(sequences.per_student) >= PARTS else 2
        return Calendar("part", parts * (sequences.position + 0.5) / sequences.per_student[sequences.student], parts)
    began, length, start = actions.clock[sequences.first_actions], LENGTHS[period], None
    if scale.own_start:
        first = np.full(len(sequences.students), np.nan)
        np.fmin.at(first, sequences.student, began)
        time = (began - first[sequences.student] // DAY * DAY) / length
    else:
        start = _first_day(began) if scale.start is None else scale.start
        time = (began - start) / length
    time[(time < 0) | (time >= MOST_PERIODS)] = np.nan
    # A few late visits must not stretch the course.
    count = int(np.quantile(time[np.isfinite(time)], 0.998, method="higher")) + 1 if np.isfinite(time).any() else 1
    return Calendar(period, np.where(time < count, time, np.nan), count, start)


def _first_day(began: np.ndarray) -> float:
    """Nor may a few early ones, such as those of a clock that was never set."""
    nearly_first = np.nanquantile(began, 0.002, method="lower")
    return float(began[began > nearly_first - 7 * DAY].min() // DAY * DAY)
