"""From a log's rows to students' actions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from core.data.actions import ATTEMPT, HINT, Actions, Labels
from core.data.check import DataCheck, LabelUse, StudentList, Unit
from core.data.recipe import IGNORE, Recipe
from core.data.remarks import Remark
from core.data.roles import roles_in
from core.errors import InputError
from core.jobs import Job
from core.reading.columns import Columns, compact, is_among, per_row
from core.reading.filters import check_keeps_some, matching
from core.reading.log_notes import action_notes, alike_ids, layout_notes, simulated_rows
from core.reading.lookups import joins_of
from core.reading.meanings import MAX_TYPES, action_types, correctness, is_course_log, read_labels
from core.reading.presets import DATASHOP, PRESETS, Preset
from core.reading.repairs import repaired
from core.reading.repeats import event_id, repeated_events
from core.reading.sieve import Sieve, logged_events
from core.reading.start_stop import Spans, start_to_stop
from core.reading.timing import TIMED_ROLES, Timer
from core.reading.units import find_units, first_try_scores, in_units
from core.reading.variables import changing_columns, skills_in
from core.reading.visits import parted_at_gaps, problems_of, sessions_of, visits_of
from core.tables.table import SourceTable

Tests = tuple[np.ndarray | None, np.ndarray]  # per student, the pre-test if there is one, and the post-test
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
    tests: Tests | None  # that the log holds
    simulated: bool


class NoActions(InputError):
    """The labels or filters give no actions to work with. The check has those that the user may change."""

    def __init__(self, message: str, check: DataCheck) -> None:
        super().__init__(message)
        self.check = check


def read_log(
    table: SourceTable, recipe: Recipe, asked: Recipe, extra: Sequence[str], filters: StudentFilters, job: Job
) -> Log:
    """`recipe` is `asked` with its roles filled in. The `extra` columns are read too."""
    preset = PRESETS[recipe.preset or "plain"]
    own_filters = [(column, rule) for rule in recipe.filters if (column := table.find(rule.column))]
    sample = table.find("Sample Name") if preset.identity and not table.find(preset.identity) else None
    further = [*extra, *(column for column, _ in own_filters), *filter(None, [sample])]
    columns = _columns_in_use(table, recipe, preset, further, job.part(0, 0.75))

    job.report(0.75, "Finding actions")
    screened = preset.screen(columns, recipe, columns.students(recipe.role("student")))
    student, sieve = screened.student, logged_events(columns, recipe, screened, sample)
    repeats = None if preset.identity or table.per_row > 1 else repeated_events(columns, recipe, sieve.kept, job)
    if repeats:
        sieve.drop(Remark("repeated-event"), repeats.rows)
        recipe = replace(recipe, keep_repeats=repeats.keep)
    logged = sieve.kept.copy()
    everyone = np.bincount(student.codes[logged], minlength=len(student.names)) > 0

    excluded = is_among(student.names, recipe.excluded)
    for reason, students in ((Remark("excluded-row"), excluded), *filters(student.names)):
        sieve.drop(reason, per_row(students, student.codes, False, bool))
    for column, rule in own_filters:
        matches = matching(columns, column, rule, logged, asked)
        check_keeps_some(columns, column, rule, matches)
        sieve.drop(Remark("filtered-row", (column,)), matches != rule.keep)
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
        per_row=table.per_row,
    )
    _check_usable(table, check, sieve)
    active = np.bincount(student.codes[sieve.kept], minlength=len(student.names)) > 0
    owner = per_row(np.where(active, np.cumsum(active) - 1, -1), student.codes, -1, np.int32)
    owner[~logged] = -1

    job.report(0.8, "Ordering actions")
    if recipe.session_gap is not None and not 0 < recipe.session_gap < np.inf:
        raise InputError("The gap between sessions must be a number of minutes above 0.")
    timer = Timer(columns, student, owner >= 0, recipe, asked, preset)
    line = timer.timeline(job)
    job.report(0.9, "Timing actions")
    spans = start_to_stop(columns, recipe, line, timer.clock, label, sieve)
    if spans:
        line, check = spans.line, _without_stops(check, sieve, label, spans)
    session = sessions_of(columns, recipe, line)
    is_of_course = preset is not DATASHOP and is_course_log(uses, timer.clock is not None and timer.clock.dated)
    # Thought goes before an answer or a move, but a page is read after it is opened.
    timed_by = recipe.timing or ("until-next" if is_of_course else "since-previous")
    recipe = replace(timer.recipe, timing=timed_by)
    duration, timing = timer.durations(line, timed_by, session, _means(uses, label, HINT.name)[line.rows], job)
    if spans and spans.seconds is not None:
        duration, timing = spans.seconds, (Remark("start-to-stop", recipe.role("status")),)
    check = replace(check, in_file_order=timer.is_in_file_order(line))
    clock, notes = timer.clock, [*preset.notes, *screened.notes, *timer.notes, *(spans.notes if spans else ())]
    if Remark("whole-minutes") in timing:
        notes.append(Remark("minute-clock"))
    elif repeats and duration is not None:  # a coarser clock makes many rows alike
        notes += repeats.notes
    del timer
    columns.forget_texts()
    acts = sieve.kept[line.rows]
    rows = line.rows[acts]
    right = correctness(columns, recipe, label)
    types, kind = action_types(uses, label.codes[rows], rows, right[rows] if recipe.split_correct else None, recipe)
    problem = problems_of(columns, recipe)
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
        visit=visits_of(columns, recipe, line, problem)[acts] if problem and shown else None,
        step=next((compact(columns.labels(column), rows) for column in recipe.role("step")), None),
        session=None if session is None else session[acts],
        clock=None if clock is None else (clock.seconds if recipe.earlier_rules else clock.wall)[rows],
        correct=right[rows] if (right[rows] >= 0).any() else None,
        skill=skills_in(columns, recipe.role("skill"), rows),
        columns=tuple(changing_columns(columns, [*extra, *recipe.role("unit")], rows, owner[rows])),
    )

    actions, recipe, repairs = repaired(actions, recipe)
    if table.per_row > 1 and not recipe.earlier_rules:
        actions, gaps = parted_at_gaps(actions, columns.row, table.per_row)
        repairs += [Remark("wide-gaps", count=gaps)] if gaps else []
    tests = None
    if answers is not None:
        tests = _tests(columns, recipe, units, line.rows[answers[line.rows]], owner, right)
    lists = {
        Remark("excluded"): list(compress(student.names, excluded)),
        Remark("excluded-absent"): sorted(set(recipe.excluded) - set(student.names)),
        Remark("no-action"): list(compress(student.names, everyone & ~active & ~excluded)),
        Remark("ids-alike"): alike_ids(actions.students),
        **screened.lists,
    }
    notes += [*layout_notes(columns, recipe, sieve.kept), *repairs, *action_notes(columns, actions, recipe, check)]
    if 0 < (simulated := simulated_rows(columns, sieve.kept)) < len(actions):
        notes.append(Remark("partly-simulated", (table.find("simulated") or "",), simulated))
    check = replace(
        check,
        actions=len(actions),
        students=len(actions.students),
        timing=timing,
        unknown_durations=0 if actions.duration is None else int(np.isnan(actions.duration).sum()),
        lists=student_lists(lists),
        notes=tuple(notes),
    )
    return Log(actions, check, recipe, columns, owner, student.names, tests, simulated == len(actions))


def _columns_in_use(table: SourceTable, recipe: Recipe, preset: Preset, further: Iterable[str], job: Job) -> Columns:
    named = [column for role in roles_in("log") if role.name not in TIMED_ROLES for column in recipe.role(role.name)]
    keys = [column for join in joins_of(table) for column, _ in join.keys]
    helpful = filter(table.holds, filter(None, map(table.find, (*preset.further(table), "simulated"))))
    ids = () if preset.identity or table.per_row > 1 else event_id(table, recipe)
    return Columns(
        table,
        job,
        [*named, *further, *keys, *helpful],
        [*(column for role in TIMED_ROLES for column in recipe.role(role)), *ids],
        table.find(preset.identity) if preset.identity else None,
    )


def _check_usable(table: SourceTable, check: DataCheck, sieve: Sieve) -> None:
    if not sieve.kept.any():
        reasons = "; ".join(f"{left.reason}: {len(left.rows):,}" for left in check.left_out)
        message = f"No row of {table.name} is left as an action ({reasons}). Check the columns, labels and filters."
        raise NoActions(message, check)
    if (types := len({use.meaning for use in check.labels} - {IGNORE})) > MAX_TYPES:
        raise NoActions(
            f"The labels of {table.name} make {types:,} action types, and the limit is {MAX_TYPES}. "
            "Merge or ignore some, one by one or by rule.",
            check,
        )


def _without_stops(check: DataCheck, sieve: Sieve, label: Labels, spans: Spans) -> DataCheck:
    fewer = np.bincount(label.codes[spans.dropped], minlength=len(check.labels)).tolist()
    labels = tuple(replace(use, rows=use.rows - gone) for use, gone in zip(check.labels, fewer, strict=True))
    return replace(check, left_out=tuple(sieve.left_out), labels=labels)


def student_lists(lists: Mapping[Remark, Sequence[str]]) -> tuple[StudentList, ...]:
    return tuple(StudentList(reason, len(ids), tuple(ids)) for reason, ids in lists.items() if ids)


def _means(uses: tuple[LabelUse, ...], label: Labels, *meanings: str) -> np.ndarray:
    return per_row([use.meaning in meanings for use in uses], label.codes, False, bool)


def _tests(
    columns: Columns, recipe: Recipe, units: tuple[Unit, ...], answers: np.ndarray, owner: np.ndarray, right: np.ndarray
) -> Tests:
    item, _ = columns.combinations(recipe.role("unit") + recipe.role("problem") + recipe.role("step"))
    pre, post = (answers[in_units(columns, recipe, units, test)[answers]] for test in ("pre", "post"))
    is_post_alone = recipe.outcome in (None, "column") and not len(pre)
    return (
        None if is_post_alone else first_try_scores("pre", owner[pre], item[pre], right[pre], owner.max() + 1),
        first_try_scores("post", owner[post], item[post], right[post], owner.max() + 1),
    )
