"""Logs with one row for an action's start and another for its stop, as observation and process tools write."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.data.actions import Labels
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.reading.columns import Columns, per_row
from core.reading.glimpse import Doubt, Glimpse, Roles
from core.reading.sieve import Sieve
from core.reading.timing import EventOrder
from core.tables.table import SourceTable, plain, words
from core.tables.times import Clock

START, STOP, POINT, OTHER, UNKNOWN = 1, -1, 0, 2, 3
FEWEST_TURNS = 8
_STATES = {
    START: "start(ed|s)?|beg[iau]n+|on(set)?|enter(ed)?",
    STOP: "stop(p?|ped|s)|end(e|ed|s)?|completed?|finish(ed)?|off(set)?|exit(ed)?|leave",
    POINT: "point|instant|",
    OTHER: "(schedul|assign|reassign|suspend|resum|withdraw|abort|ateabort|piabort|autoskip|manualskip)(e|ed)?",
}


@dataclass(frozen=True, eq=False)
class Spans:
    line: EventOrder  # in which a long action is no pause
    seconds: np.ndarray | None  # per event; None where no clock can say
    dropped: np.ndarray  # per row
    notes: tuple[Remark, ...]


def state_of(cell: str) -> int:
    return next((state for state, pattern in _STATES.items() if re.fullmatch(pattern, plain(cell))), UNKNOWN)


def status_column(log: SourceTable, spare: Sequence[str]) -> tuple[str, ...]:
    """The first that holds nothing but starts, stops and the like."""
    for column in spare:
        cells = Counter(cell for cell in log.sample(column) if cell != column)
        states: Counter[int] = Counter()
        for cell, count in cells.most_common(20):
            states[state_of(cell)] += count
        # A switch is on or off too, so those words need a heading that says more.
        is_switch = set(map(plain, cells)) <= {"on", "off"} and not re.search("status|state|event", plain(column))
        if not states[UNKNOWN] and not is_switch and 2 * states[STOP] >= states[START] > 0:
            return (column,)
    return ()


def status_doubt(glimpse: Glimpse, roles: Roles, spare: Sequence[str]) -> Doubt | None:
    """About a column of starts and stops that do not take turns, or one of two other words that do."""

    clock = glimpse.measure(roles["time"][0]) if roles["time"] else None
    if clock and min((glimpse.steps(clock.values) > 0).sum(), (glimpse.steps(clock.values) < 0).sum()) > 2:
        return None  # the first rows of an unsorted file show nothing of turns

    def share_in_turn(cells: Sequence[str]) -> float:
        rows: defaultdict[tuple, list[str]] = defaultdict(list)
        for key, cell in zip(
            zip(glimpse.student, *map(glimpse.cells, roles["action"]), strict=True), cells, strict=True
        ):
            rows[key].append(cell)
        turns = [before != after for own in rows.values() for before, after in pairwise(own)]
        return sum(turns) / len(turns) if len(turns) >= FEWEST_TURNS else np.nan

    for column in roles["status"] or spare:
        values = set(glimpse.cells(column))
        if len(values) == 2 and all(re.search(r"[^\W\d]", value) for value in values):
            share = share_in_turn(glimpse.cells(column))
            if share < 0.7 if roles["status"] else share > 0.95:
                return Doubt(
                    f"“{column}” holds {' and '.join(sorted(values))}. Is each action in two rows, one for its start "
                    "and one for its stop?",
                    {"Yes, join them": {"status": (column,)}, "No, each row is an action": {"status": ()}},
                )
    return None


def paired_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """Such as read_start and read_end."""
    states: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for label in labels:
        stem, _, last = words(label).rpartition(" ")
        states[stem][state_of(last)] = label
    return tuple(
        own[state] for stem, own in states.items() if stem and {START, STOP} <= set(own) for state in (START, STOP)
    )


def start_to_stop(
    columns: Columns, recipe: Recipe, line: EventOrder, clock: Clock | None, label: Labels, sieve: Sieve
) -> Spans | None:
    """Makes each start and its stop one action, by dropping the stop. None if the log has no such pair."""
    if not recipe.role("status"):
        return None
    cells = columns.labels(recipe.role("status")[0])
    states = per_row(list(map(state_of, cells.names)), cells.codes, UNKNOWN, np.int8)
    used = cells.codes[line.rows][sieve.kept[line.rows]]
    if not (states == START).any() and len(np.unique(used[used >= 0])) == 2:
        # Of two words that are not known, the start is the one that comes first.
        states = np.where(cells.codes < 0, UNKNOWN, np.where(cells.codes == used[used >= 0][0], START, STOP))
    state = np.where(sieve.kept, states, UNKNOWN)[line.rows]
    student = np.cumsum(line.first, dtype=np.int64)
    starts, stops = _paired(state, student * len(label.names) + label.codes[line.rows])
    if not len(starts):
        return None
    before, is_stop, is_between = sieve.kept.copy(), np.zeros(len(columns), bool), np.zeros(len(columns), bool)
    is_stop[line.rows[stops]] = True
    # A student who has nothing else keeps them, since every student has an action.
    is_between[line.rows] = (state == OTHER) & np.isin(student, student[(state != OTHER) & sieve.kept[line.rows]])
    sieve.drop(Remark("stop-row"), is_stop)
    sieve.drop(Remark("between-row"), is_between)
    seconds = None
    if clock is not None and not line.whole_minutes and not recipe.role("duration"):
        seconds = np.where(state == POINT, 0, np.nan)
        seconds[starts] = (clock.seconds[line.rows[stops]] - clock.seconds[line.rows[starts]]).round(4)
    unpaired = int((np.abs(state) == 1).sum()) - 2 * len(starts)
    pause = None if line.pause is None else line.pause & ~is_stop[line.rows]
    notes = (Remark("unpaired", count=unpaired),) if unpaired else ()
    return Spans(replace(line, pause=pause), seconds, before & ~sieve.kept, notes)


def _paired(state: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the starts that have a stop, and of those stops, among events in order of time.

    A stop closes the latest start of its `group` that is still open, so one lost row spoils only one action.
    """
    events = np.flatnonzero(np.abs(state) == 1)
    events = events[np.argsort(group[events], kind="stable")]
    depth = np.cumsum(state[events], dtype=np.int64) + (state[events] == STOP)
    order = np.lexsort((depth, group[events]))
    events, depth = events[order], depth[order]
    closes = (np.diff(state[events]) == STOP - START) & (np.diff(depth) == 0) & (np.diff(group[events]) == 0)
    return events[:-1][closes], events[1:][closes]
