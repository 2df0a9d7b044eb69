"""Find the columns that order and time a log, whatever they are called."""

import re
from collections.abc import Sequence

import numpy as np

from core.reading.glimpse import Doubt, Glimpse, Roles
from core.reading.time_units import keeps_pace, unit_by_clock
from core.tables.table import words
from core.tables.timestamps import names_days

_START = re.compile(r"\b(start|begin|onset)")
_END = re.compile(r"\b(end(e|ed|time)?\b|stop|complet|finish|offset)")
_CLOCK = re.compile(r"\b(time|timestamp|clock|elapsed(time)?|dates?|days?|t)\b")
_UNIT = re.compile(r"\b(ms|msecs?|millis\w*|secs?|seconds|mins?|minutes)\b")
_ORDER = re.compile(r"\b(order|seq(uence)?|index|idx)\b|^(position|(event|action) (no|nr|num|number))$")
_ID = re.compile(r"\b(id|no|nr|number|key)$")
_DAY_NUMBER = re.compile(r"((course|study|school|session) )?(day|tag|jour|d[ií]a|dag)( (no|nr|num|number|index))?")
_MEDIA = re.compile(r"\b(video|media|clip|audio|movie|lecture|track)")
_POSITION = re.compile(r"time|pos|duration|length")
FEWEST_REPEATS = 4  # of a duration under one key, before that is more than chance
FEWEST_STEPS = 8  # before the way that a column runs says anything
_NEITHER: dict[str, Roles] = {"Keep the file’s order": {"time": (), "order": ()}}


def clock_roles(glimpse: Glimpse, roles: Roles, chosen: Roles, spare: Sequence[str]) -> tuple[Roles, Doubt | None]:
    """The `roles` with what the `spare` columns add to them, and the first doubt. What was `chosen` stays."""
    roles, doubts = dict(roles), []
    for find in (_time, _date, _true_clock, _counted_time, _true_duration, _end, _order):
        free = [name for name in spare if not any(name in columns for columns in roles.values())]
        found = find(glimpse, roles, chosen, free)
        if isinstance(found, Doubt):
            doubts.append(found)
        else:
            roles |= found
    return roles, next(iter(doubts), None)


def _moving(glimpse: Glimpse, columns: Sequence[str], *kinds: str) -> dict[str, np.ndarray]:
    """The columns of these kinds that change as a student works, which a date of birth does not."""
    measures = {name: measure for name in columns if (measure := glimpse.measure(name)) and measure.kind in kinds}
    return {name: measure.values for name, measure in measures.items() if glimpse.steps(measure.values).any()}


def _kind(glimpse: Glimpse, columns: Sequence[str]) -> str | None:
    measure = glimpse.measure(columns[0]) if columns else None
    return measure.kind if measure else None


def _is_after(later: np.ndarray, earlier: np.ndarray) -> bool:
    """Nearly always, and by amounts that vary: the same moment in another time zone is not."""
    lengths = (later - earlier)[~np.isnan(later - earlier)]
    return bool(len(lengths) and np.mean(lengths >= 0) >= 0.9 and (np.ptp(lengths) > 0 or 0 < lengths[0] < 900))


def _time(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles | Doubt:
    if "time" in chosen or (roles["time"] and _kind(glimpse, roles["time"]) != "day"):
        return {}
    unlike_ids = [name for name in free if not _is_named_id(name)]
    clocks = _moving(glimpse, unlike_ids, "moment")
    # Times that all fall in the first hour are likelier durations, or a stopwatch, than times of day.
    times_of_day = _moving(glimpse, free, "time of day")
    clocks = clocks or {name: values for name, values in times_of_day.items() if np.nanmedian(values) > 3600}
    if not clocks and not roles["time"]:
        clocks = times_of_day or _moving(glimpse, unlike_ids, "day")
    # A deadline, or a session's start, stays the same for many rows.
    fine = {name: values for name, values in clocks.items() if glimpse.tie_share(values) < 0.5}
    clocks = fine or clocks
    # Of a start and an end, or of one moment written twice, the first will do.
    first = min(clocks, key=lambda name: np.nanmedian(clocks[name]), default="")
    if not first:
        return {}

    def taking(name: str) -> Roles:
        has_day = name in times_of_day and roles["time"] and "date" not in chosen
        return {"time": (name,), "date": roles["time"]} if has_day else {"time": (name,)}

    if rivals := [name for name in clocks if name != first and not _keeps_step(glimpse, clocks[name], clocks[first])]:
        answers = {name: taking(name) for name in clocks if name in (first, *rivals[:2])}
        return Doubt("Several columns hold times. Which says when each action happened?", answers | _NEITHER)
    is_days = _kind(glimpse, [first]) == "day"
    if (glimpse.steps(clocks[first]) < 0).any() if is_days else not fine:
        question = f"“{first}” holds {'dates' if is_days else 'times'}. Does it say when each action happened?"
        return Doubt(
            question,
            {"Yes, sort by it": taking(first), **({"No": {"time": roles["time"]}} if roles["time"] else _NEITHER)},
        )
    return taking(first)


def _counted_time(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles | Doubt:
    """Plain numbers, whose name has something to do with time. They may as well be durations, or a limit."""
    if "time" in chosen or roles["time"]:
        return {}
    named = [name for name in free if any(each.search(words(name)) for each in (_START, _CLOCK, _UNIT))]
    for name, values in _moving(
        glimpse, sorted(named, key=lambda name: not _START.search(words(name))), "number"
    ).items():
        is_days = names_days(name)
        is_rising = (glimpse.steps(values) >= 0).all() and (is_days or glimpse.tie_share(values) < 0.5)
        if is_rising or re.fullmatch(rf"days?|{_START.pattern}\w*( \w+)?", words(name)):
            return {"time": (name,)}
        answers: dict[str, Roles] = {"A clock: sort by it": {"time": (name,)}}
        if not (roles["duration"] or is_days):
            answers["How long each action took"] = {"duration": (name,), "time": ()}
        return Doubt(f"“{name}” seems to be about time. What does it hold?", answers | {"Neither": {"time": ()}})
    return {}


def _keeps_step(glimpse: Glimpse, one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two clocks put a student's rows in much the same order."""
    both = ~np.isnan(one + other)
    directions = [np.sign(glimpse.steps(np.where(both, values, np.nan))) for values in (one, other)]
    return bool(np.sum(directions[0] != directions[1]) <= 0.2 * len(directions[0]))


def _date(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles:
    if "date" in chosen or roles["date"] or _kind(glimpse, roles["time"]) != "time of day":
        return {}
    own = [name for name in free if not re.search("birth|dob|enrol|regist|due", words(name))]
    days = [name for name in own if _kind(glimpse, [name]) == "day"]
    # Beside a column of weeks, a day's number starts again every week.
    has_weeks = any(re.search(r"\bweeks?\b", words(name)) for name in free)
    counts = [name for name in own if _DAY_NUMBER.fullmatch(words(name)) and not has_weeks]
    return {"date": tuple(_moving(glimpse, days, "day") or _moving(glimpse, counts, "number") or days)[:1]}


def _true_clock(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles | Doubt:
    """Return another column as the time, if the one named so is no clock, as the place in a video is not."""
    named = glimpse.measure(roles["time"][0]) if roles["time"] and "time" not in chosen else None
    if not named or named.kind not in ("number", "time of day") or _START.search(words(roles["time"][0])):
        return {}
    steps = glimpse.steps(named.values)
    goes_both_ways = (steps > 0).any() and (steps < 0).any()
    found = _time(glimpse, roles | {"time": ()}, chosen, [name for name in free if _is_fine_clock(glimpse, name)])
    if isinstance(found, Doubt):
        return found if goes_both_ways else {}
    if found and (moments := glimpse.measure(found["time"][0])):
        gaps, own = (glimpse.gaps_along(moments.values, each.values) for each in (moments, named))
        if not goes_both_ways and (own < 0).any():
            return {}  # the file itself is in its order, so the other column is the time of something else
        lacks_day = named.kind == "time of day" and not roles["date"]
        return found | {"date": ()} if lacks_day or not keeps_pace(own, gaps) else {}
    if goes_both_ways and any(_MEDIA.search(words(name)) for name in (*free, *roles["problem"])):
        question = (
            f"“{roles['time'][0]}” runs both ways, as the place in a video does. Is it when each action happened?"
        )
        return Doubt(question, {"Yes, sort by it": {"time": roles["time"]}, **_NEITHER})
    return {}


def _is_fine_clock(glimpse: Glimpse, column: str) -> bool:
    """Return whether the column gives most of a student's rows a date and time of their own."""
    measure = glimpse.measure(column)
    return measure is not None and measure.kind == "moment" and glimpse.tie_share(measure.values) < 0.5


def _true_duration(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles:
    """Return no duration, if the column named so is the length of a video or a session and not of each action."""
    if not roles["duration"] or "duration" in chosen:
        return {}
    lengths = glimpse.lengths(roles["duration"][0])
    clock = glimpse.measure(roles["time"][0]) if roles["time"] else None
    things = [name for name in free if _MEDIA.search(words(name)) and not _POSITION.search(words(name))]
    if clock and clock.kind != "day":
        # An observer may note an action every 5 seconds, and the clock then says so too.
        if unit_by_clock(lengths[glimpse.in_order(clock.values)], glimpse.gaps_along(clock.values, clock.values)):
            return {}
        names = (name for name in free if _is_named_id(name) or not glimpse.measure(name))
        things += [*roles["student"], *roles["problem"], *roles["session"], *names]
    return {"duration": ()} if any(_is_fixed_by(glimpse.cells(name), lengths) for name in things) else {}


def _is_named_id(column: str) -> bool:
    return _ID.search(words(column)) is not None


def _is_fixed_by(keys: Sequence[str], lengths: np.ndarray) -> bool:
    """Return whether rows with the same key always have the same length, and do so too often for chance."""
    pairs = [(key, length) for key, length in zip(keys, lengths.tolist(), strict=True) if key and length > 0]
    distinct = len(set(pairs))
    return distinct == len(dict(pairs)) and len(pairs) - distinct >= max(FEWEST_REPEATS, len(pairs) / 4)


def _end(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles | Doubt:
    start = glimpse.measure(roles["time"][0]) if roles["time"] else None
    if "end" in chosen or roles["end"] or roles["duration"] or roles["status"] or not start or start.kind == "day":
        return {}
    (time,), measures = roles["time"], {name: glimpse.measure(name) for name in free}
    later = {
        name: each.values
        for name, each in measures.items()
        if each
        and each.kind == start.kind
        and _is_after(each.values, start.values)
        and glimpse.tie_share(each.values) <= glimpse.tie_share(start.values) + 0.3
    }
    order = glimpse.in_order(start.values)
    for name, ends in sorted(later.items(), key=lambda entry: not _END.search(words(entry[0]))):
        overlaps = (ends[order][:-1] > start.values[order][1:] + 1)[np.diff(glimpse.student[order]) == 0]
        fits_between = overlaps.sum() <= 0.2 * len(overlaps)
        if _END.search(words(name)) and (fits_between or _START.search(words(time))):
            return {"end": (name,)}
        if fits_between and start.kind != "number" and np.nanmedian(ends - start.values) >= 1:
            question = f"“{name}” is always a little after “{time}”. Is it when each action ended?"
            return Doubt(question, {"Yes, time actions by it": {"end": (name,)}, "No": {"end": ()}})
    return {}


def _order(glimpse: Glimpse, roles: Roles, chosen: Roles, free: Sequence[str]) -> Roles | Doubt:
    """A number that never repeats within a student. Beside a clock it matters only if that leaves ties."""
    clock = glimpse.measure(roles["time"][0]) if roles["time"] else None
    if "order" in chosen or (roles["time"] and (not clock or not glimpse.tie_share(clock.values))):
        return {}
    counters = {
        name: values
        for name, values in _moving(glimpse, free, "number").items()
        if glimpse.tie_share(values) <= 0.02 and len(np.unique(values)) > 2
    }
    for name, values in counters.items():
        if _ORDER.search(words(name)):
            return {"order": (name,)} if not clock or _orders_like(glimpse, values, clock.values) else {}
    for name, values in counters.items() if not clock and "time" not in chosen else ():
        steps, ranked = glimpse.steps(values), glimpse.steps(values, in_order=True)
        is_count = np.mean(ranked == 1) > 0.8 or (_is_named_id(name) and not np.nansum(values % 1))
        if is_count and (steps < 0).any():
            question = f"“{name}” numbers each student’s rows, but not in the file’s order. Is it the order of actions?"
            return Doubt(question, {"Yes, sort by it": {"order": (name,)}, **_NEITHER})
        runs_one_way = len(steps) >= FEWEST_STEPS and ((steps > 0).all() or (steps < 0).all())
        if runs_one_way and not is_count and np.ptp(steps) and not roles["duration"]:
            question = f"“{name}” runs one way through each student’s rows, as a clock would. Is it the time?"
            return Doubt(question, {"Yes, it is a clock": {"time": (name,)}, **_NEITHER})
    return {}


def _orders_like(glimpse: Glimpse, counter: np.ndarray, clock: np.ndarray) -> bool:
    rows = glimpse.in_order(counter)
    return not (np.diff(clock[rows])[np.diff(glimpse.student[rows]) == 0] < 0).any()
