"""From a log's rows to students' actions."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import polars as pl

from core.data.actions import ATTEMPT, HINT, Actions, Labels
from core.data.check import DataCheck, LabelUse, LeftOut, StudentList, Unit
from core.data.recipe import IGNORE, Recipe
from core.data.remarks import Remark
from core.data.roles import roles_in
from core.errors import InputError
from core.jobs import Job
from core.reading.columns import JOIN, Columns, compact, dense, fold, is_among, per_row
from core.reading.meanings import action_types, correctness, is_course_log, read_labels
from core.reading.presets import DATASHOP, PRESETS
from core.reading.repairs import repaired
from core.reading.timing import TIMED_ROLES, EventOrder, Timer, last_known
from core.reading.units import find_units, first_try_scores, in_units
from core.tables.table import SourceTable

# Given the log's students: each reason to leave some out, and which.
StudentFilters = Callable[[tuple[str, ...]], Iterable[tuple[Remark, np.ndarray]]]


@dataclass(frozen=True, eq=False)
class Log:
    actions: Actions
    check: DataCheck
    recipe: Recipe  # with the guesses that took the whole log filled in
    columns: Columns
    owner: np.ndarray  # per row, its student in `actions`, or -1
    everyone: tuple[str, ...]  # the students left out too
    tests: tuple[np.ndarray, np.ndarray] | None  # per student, the pre- and post-test that the log holds


class NoActions(InputError):
    """Every row was left out. The check shows why, and has the labels and units that the user may change."""

    def __init__(self, name: str, check: DataCheck) -> None:
        reasons = "; ".join(f"{left.reason}: {len(left.rows):,}" for left in check.left_out)
        super().__init__(f"No row of {name} is left as an action ({reasons}). Check the columns, labels and filters.")
        self.check = check


class _Sieve:
    """Leaves rows out, each for the first reason that applies."""

    def __init__(self, columns: Columns) -> None:
        self.row = columns.row
        self.kept = np.ones(len(columns), bool)
        self.left_out: list[LeftOut] = []

    def drop(self, reason: Remark, rows: np.ndarray) -> None:
        rows = rows & self.kept
        if rows.any():
            self.kept &= ~rows
            self.left_out.append(LeftOut(reason, self.row[rows]))


def read_log(
    table: SourceTable, recipe: Recipe, asked: Recipe, extra: Iterable[str], filters: StudentFilters, job: Job
) -> Log:
    """`recipe` is `asked` with its roles filled in. The `extra` columns are read too."""
    preset = PRESETS[recipe.preset or "plain"]
    own_filters = [(column, rule) for rule in recipe.filters if (column := table.find(rule.column))]
    named = [column for role in roles_in("log") if role.name not in TIMED_ROLES for column in recipe.role(role.name)]
    sample = table.find("Sample Name") if preset.identity and not table.find(preset.identity) else None
    columns = Columns(
        table,
        job.part(0, 0.75),
        [*named, *extra, *(column for column, _ in own_filters), *filter(None, [sample])],
        [column for role in TIMED_ROLES for column in recipe.role(role)],
        table.find(preset.identity) if preset.identity else None,
    )

    job.report(0.75, "Finding actions")
    student = columns.students(recipe.role("student"))
    sieve = _Sieve(columns)
    sieve.drop(Remark("empty-row"), columns.empty())
    keys = recipe.role("student") + recipe.role("action")
    sieve.drop(Remark("header-row"), np.logical_and.reduce([columns.holds(column, [column]) for column in keys]))
    sieve.drop(Remark("no-student"), student.codes < 0)
    sieve.drop(Remark("repeated-row"), _repeats(columns, recipe, student, sample))
    logged = sieve.kept.copy()
    everyone = np.bincount(student.codes[logged], minlength=len(student.names)) > 0

    excluded = is_among(student.names, recipe.excluded)
    for reason, students in ((Remark("excluded-row"), excluded), *filters(student.names)):
        sieve.drop(reason, per_row(students, student.codes, False, bool))
    for column, rule in own_filters:
        sieve.drop(Remark("filtered-row", (column,)), columns.fails(column, rule))
    label, uses = read_labels(columns, recipe, preset, sieve.kept)
    sieve.drop(Remark("no-label"), label.codes < 0)
    sieve.drop(Remark("ignored-label"), _means(uses, label, IGNORE))
    units = find_units(columns, recipe, sieve.kept)
    answers = sieve.kept & _means(uses, label, ATTEMPT.name, HINT.name) if recipe.score_tests else None
    sieve.drop(Remark("test-row"), in_units(columns, recipe, units, "pre", "post", "test"))

    check = DataCheck(
        preset.name,
        columns.files,
        len(columns),
        actions=0,
        students=0,
        timing=(),
        left_out=tuple(sieve.left_out),
        labels=uses,
        units=units,
    )
    if not sieve.kept.any():
        raise NoActions(table.name, check)
    active = np.bincount(student.codes[sieve.kept], minlength=len(student.names)) > 0
    owner = per_row(np.where(active, np.cumsum(active) - 1, -1), student.codes, -1, np.int32)
    owner[~logged] = -1

    job.report(0.8, "Ordering actions")
    if recipe.session_gap is not None and not 0 < recipe.session_gap < np.inf:
        raise InputError("The gap between sessions must be a number of minutes above 0.")
    timer = Timer(columns, student, owner >= 0, recipe, asked, preset)
    line = timer.timeline(job)
    job.report(0.9, "Timing actions")
    session = _sessions(columns, recipe, line)
    is_of_course = preset is not DATASHOP and is_course_log(uses, timer.clock is not None and timer.clock.dated)
    # Thought goes before an answer or a move, but a page is read after it is opened.
    timed_by = recipe.timing or ("until-next" if is_of_course else "since-previous")
    recipe = replace(recipe, timing=timed_by)
    duration, timing = timer.durations(line, timed_by, session, _means(uses, label, HINT.name)[line.rows], job)
    clock = timer.clock
    del timer
    columns.forget_texts()
    acts = sieve.kept[line.rows]
    rows = line.rows[acts]
    right = correctness(columns, recipe, label)
    types, kind = action_types(uses, label.codes[rows], right[rows] if recipe.split_correct else None)
    problem = _problems(columns, recipe)
    shown = problem and compact(problem, rows)
    job.report(0.95, "Finding visits")
    actions = Actions(
        students=tuple(compress(student.names, active)),
        types=types,
        student=owner[rows],
        type=kind,
        row=columns.row[rows],
        duration=None if duration is None else duration[acts],
        problem=shown,
        visit=_visits(columns, recipe, line, problem)[acts] if problem and shown else None,
        step=next((compact(columns.labels(column), rows) for column in recipe.role("step")), None),
        session=None if session is None else session[acts],
        clock=None if clock is None else clock.seconds[rows],
        correct=right[rows] if (right[rows] >= 0).any() else None,
    )

    actions, recipe, repairs = repaired(actions, recipe)
    tests = None
    if answers is not None:
        tests = _tests(columns, recipe, units, line.rows[answers[line.rows]], owner, right)
    lists = {
        Remark("excluded"): list(compress(student.names, excluded)),
        Remark("excluded-absent"): sorted(set(recipe.excluded) - set(student.names)),
        Remark("no-action"): list(compress(student.names, everyone & ~active & ~excluded)),
        Remark("ids-alike"): _alike(actions.students),
    }
    check = replace(
        check,
        actions=len(actions),
        students=len(actions.students),
        timing=timing,
        unknown_durations=0 if actions.duration is None else int(np.isnan(actions.duration).sum()),
        lists=student_lists(lists),
        notes=(*preset.notes, *repairs, *_notes(columns, actions, recipe, check)),
    )
    return Log(actions, check, recipe, columns, owner, student.names, tests)


def student_lists(lists: Mapping[Remark, Sequence[str]]) -> tuple[StudentList, ...]:
    return tuple(StudentList(reason, len(ids), tuple(ids)) for reason, ids in lists.items() if ids)


def _means(uses: tuple[LabelUse, ...], label: Labels, *meanings: str) -> np.ndarray:
    return per_row([use.meaning in meanings for use in uses], label.codes, False, bool)


def _repeats(columns: Columns, recipe: Recipe, student: Labels, sample: str | None) -> np.ndarray:
    """Transactions that an overlapping sample has already given."""
    if columns.identity is not None:
        keys = columns.identity ^ pl.Series(student.codes).hash()
        return (~keys.is_first_distinct() & keys.is_not_null()).to_numpy()
    if sample is None or len(columns.labels(sample).names) < 2:
        return np.zeros(len(columns), bool)
    # Old exports have no ids. One sample may rightly hold a row twice, so the copies within each are numbered.
    cells = [columns.labels(column).codes for role in ("problem", "step", "action") for column in recipe.role(role)]
    times = [columns.text(column, student.codes >= 0) for column in recipe.role("time")]
    content = pl.DataFrame({str(at): values for at, values in enumerate([student.codes, *cells, *times])}).hash_rows()
    rows = pl.DataFrame({"content": content, "sample": columns.labels(sample).codes})
    numbered = rows.select("content", copy=pl.int_range(pl.len()).over("content", "sample"))
    return ~numbered.hash_rows().is_first_distinct().to_numpy()


def _problems(columns: Columns, recipe: Recipe) -> Labels | None:
    """Each goes by the last part of its key, such as its name, unless another has that too."""
    if not recipe.role("problem"):
        return None
    places, keys = columns.combinations(recipe.role("problem"), folded=True)
    lasts = Counter(key[-1] for key in keys)
    names = tuple(key[-1] if lasts[key[-1]] == 1 else JOIN.join(filter(None, key)) for key in keys)
    return Labels(np.array([at if key[-1] else -1 for at, key in enumerate(keys)], np.int32)[places], names)


def _numbered(*parts: np.ndarray) -> np.ndarray:
    """One number for each distinct combination of codes. Runs are taken whole, since rows mostly repeat the last."""
    changes = np.logical_or.reduce([np.diff(part, prepend=-2) != 0 for part in parts])
    number = np.zeros(changes.sum(), np.int32)
    for part in parts:
        _, number = dense(number * np.int64(part.max() + 2) + (part[changes] + 1))
    return number[np.cumsum(changes, dtype=np.int32) - 1]


def _visits(columns: Columns, recipe: Recipe, line: EventOrder, problems: Labels) -> np.ndarray:
    problem = problems.codes[line.rows]
    views = [labels for labels in map(columns.labels, recipe.role("view")) if labels.names]
    if views:
        visit = _numbered(np.cumsum(line.first, dtype=np.int32), problem, views[0].codes[line.rows])
    else:
        # A row with no problem is not another problem.
        latest = problem[last_known((problem >= 0) | line.first)]
        visit = np.cumsum(line.first | (np.diff(latest, prepend=-1) != 0), dtype=np.int32) - 1
    return np.where(problem < 0, np.int32(-1), visit)


def _sessions(columns: Columns, recipe: Recipe, line: EventOrder) -> np.ndarray | None:
    for labels in map(columns.labels, recipe.role("session")):
        session = labels.codes[line.rows]
        if (session >= 0).any():
            return np.where(session < 0, np.int32(-1), _numbered(np.cumsum(line.first, dtype=np.int32), session))
    return None if line.pause is None else np.cumsum(line.first | line.pause, dtype=np.int32) - 1


def _tests(
    columns: Columns, recipe: Recipe, units: tuple[Unit, ...], answers: np.ndarray, owner: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    item, _ = columns.combinations(recipe.role("unit") + recipe.role("problem") + recipe.role("step"))
    pre, post = (answers[in_units(columns, recipe, units, test)[answers]] for test in ("pre", "post"))
    return (
        first_try_scores("pre", owner[pre], item[pre], right[pre], owner.max() + 1),
        first_try_scores("post", owner[post], item[post], right[post], owner.max() + 1),
    )


def _alike(students: tuple[str, ...]) -> list[str]:
    counts = Counter(name.casefold() for name in students)
    return [name for name in students if counts[name.casefold()] > 1]


def _notes(columns: Columns, actions: Actions, recipe: Recipe, check: DataCheck) -> Iterable[Remark]:
    for level, codes in (
        ("step", actions.step.codes if actions.step else None),
        ("problem", actions.visit),
        ("session", actions.session),
    ):
        if codes is not None and (blank := int((codes < 0).sum())):
            yield Remark("no-level", (level,), blank)
    if actions.step and (alike := len(actions.step.names) - len({name.casefold() for name in actions.step.names})):
        yield Remark("steps-alike", count=alike)
    if tests := [unit.name for unit in check.units if unit.use != "keep"]:
        yield Remark("tests", tuple(tests))
    there = {fold(use.label) for use in check.labels} | {fold(unit.name) for unit in check.units}
    if absent := [name for name, _ in recipe.meanings + recipe.units if fold(name) not in there]:
        yield Remark("unused-meanings", tuple(absent))
    for rule in recipe.filters:
        column = columns.table.find(rule.column)
        if column and (unseen := sum(not columns.holds(column, [value]).any() for value in rule.values[:50])):
            yield Remark("unused-filter", (column,), unseen)
    if unread := columns.table.unread_sheets:
        yield Remark("unread-log", count=unread)
