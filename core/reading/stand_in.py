"""Tables made from a data set's own values, for one whose files were never held: a coded copy, or an old study."""

from dataclasses import replace

import numpy as np
import polars as pl

from core.data.actions import Actions, Labels
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.data.roles import ROLES
from core.data.students import Outcome
from core.jobs import Job
from core.reading.columns import JOIN
from core.reading.presets import PLAIN
from core.reading.units import guessed_use
from core.tables.held import HeldTable, packed
from core.tables.source import Source
from core.tables.table import ROW, FileStarts, find_column

# Columns for fields of Actions that reading would work out afresh, and differently. They are copied back instead.
COPIED = {"clock": "(clock)", "drawn": "(duration was drawn)", "after_gap": "(after a gap)"}


def stand_in(dataset: Dataset) -> tuple[Recipe, tuple[HeldTable, ...]]:
    """A log and scores, and the recipe that reads them back as these actions and students."""
    actions = dataset.actions
    key = _key_columns(dataset)
    log = {
        "action": {"action": pl.Series([kind.name for kind in actions.types]).gather(actions.type)},
        "student": {name: cells.gather(actions.student) for name, cells in key.items()},
        "duration": _column("seconds", actions.duration),
        "problem": _column("problem", actions.problem),
        "view": _column("visit", actions.visit),
        "step": _column("step", actions.step),
        "session": _column("session", actions.session),
        "correct": _column("correct", actions.correct),
        "skill": _column("skill", actions.skill),
        "extra": {each.name: _cells(each.labels) for each in actions.columns},
        "no role": {"simulated": pl.repeat("yes", len(actions), eager=True)} if dataset.simulated else {},
    }
    for field, name in COPIED.items():
        values = getattr(actions, field)
        log["no role"] |= _column(name, None if values is None else values.astype(float))
    scores = _student_roles(dataset)
    has_scores = any(scores.values())
    scores["score-student"] = key if has_scores else {}
    tables = [_table(f"{dataset.name}.log", log, actions.row, dataset.check.files if dataset.check else ())]
    if has_scores:
        tables.append(_table(f"{dataset.name}.scores", scores, np.arange(len(actions.students)) + 2, ()))
    roles = {name: tuple((log | scores).get(name, ())) for name in ROLES}
    problems = actions.problem.names if actions.problem else ()
    recipe = Recipe(
        log=tables[0].source,
        scores=tuple(table.source for table in tables[1:]),
        preset=PLAIN.name,
        columns=tuple((roles | {"extra": (*log["extra"], *scores["extra"])}).items()),
        meanings=tuple((kind.name, kind.name) for kind in actions.types),
        guessed=tuple(kind.name for kind in actions.types),
        letters=first.letters if (first := dataset.recipe_for_other_logs) else (),
        colours=tuple((kind.name, kind.colour) for kind in actions.types if kind.colour),
        duration_unit="s",
        timing="with-pauses",  # which leaves every duration as it is
        join_retries=False,
        hints_take_step=False,
        keep_repeats=True,
        earlier_rules=bool(first and first.earlier_rules),
        units=tuple((name, "keep") for name in problems if guessed_use(name) != "keep"),
        outcome=dataset.outcome.kind if dataset.outcome else None,
        maximum=_maximum(dataset.outcome),
        match_near=bool(dataset.recipe and dataset.recipe.match_near),
        unique_ids=True,
        unique_classes=True,
    )
    return recipe, tuple(tables)


def with_copied_fields(actions: Actions, log: HeldTable) -> Actions:
    """Return actions that were read from a stand-in log, with the fields that it holds only to be copied."""
    positions = {field: log.columns.index(name) for field, name in COPIED.items() if name in log.columns}
    wanted = [pl.col(str(at)).cast(pl.Float64).alias(field) for field, at in positions.items()]
    cells, _ = log.read(positions.values(), lambda rows: rows.select(pl.col(ROW).cast(pl.Int32), *wanted), Job())
    own = pl.DataFrame({ROW: actions.row}).join(cells, on=ROW, how="left", maintain_order="left")
    return replace(
        actions,
        clock=own["clock"].to_numpy() if "clock" in positions else None,
        drawn=own["drawn"].to_numpy() > 0 if "drawn" in positions else None,
        after_gap=own["after_gap"].to_numpy() > 0 if "after_gap" in positions else None,
    )


ByRole = dict[str, dict[str, pl.Series]]  # each role's columns, by name


def _key_columns(dataset: Dataset) -> dict[str, pl.Series]:
    """Ids of several parts stay in as many columns, so that another file of scores can be joined by them."""
    first = dataset.recipe_for_other_logs
    names = first.role("student") if first else ()
    parts = [student.split(JOIN) for student in dataset.actions.students]
    if len(names) > 1 and all(len(part) == len(names) for part in parts):
        return {name: pl.Series(cells) for name, cells in zip(names, zip(*parts, strict=True), strict=True)}
    return {"student": pl.Series(dataset.actions.students)}


def _student_roles(dataset: Dataset) -> ByRole:
    students, roles = dataset.students, ByRole()
    if outcome := dataset.outcome:
        # Only the outcome that is the post-test, or the gain, holds the post-test.
        tested = next((each for each in students.outcomes if each.post is not None), outcome)
        roles = {
            "pre": _column(tested.tests[0], tested.pre),
            "post": _column(tested.tests[1], tested.post),
            "covariate": {name: _cells(values) for name, values in outcome.covariates},
        }
        columns = {each.name: _cells(each.values) for each in students.outcomes if each.kind == "column"}
        roles["outcome"] = {name: cells for name, cells in columns.items() if name not in roles["post"]}

    def unused(name: str, role: str) -> str:
        """A column with two roles may no longer hold the same values in both."""
        return f"{name} ({role})" if any(find_column(list(taken), name) for taken in roles.values()) else name

    roles["group"] = {unused(each.name, "group"): _cells(each.groups) for each in students.groupings}
    roles["class"] = _column(unused((students.class_columns or ("class",))[-1], "classmates"), students.classes)
    kept = {each.name: each.values for each in students.measures} | {e.name: e.groups for e in students.categories}
    roles["extra"] = {name: _cells(values) for name, values in kept.items()}
    roles["conditions"] = {each.name: _cells(each.groups) for each in students.conditions}  # known by their names
    return roles


def _maximum(outcome: Outcome | None) -> float | None:
    """The highest score possible, worked back from normalized gains."""
    if outcome is None or outcome.kind != "normalized" or outcome.pre is None or outcome.post is None:
        return None
    gained = np.abs(outcome.values) > 0
    tops = outcome.pre[gained] + (outcome.post - outcome.pre)[gained] / outcome.values[gained]
    return float(np.median(tops).round(6)) if gained.any() else None


def _column(name: str, values: Labels | np.ndarray | None) -> dict[str, pl.Series]:
    return {} if values is None else {name: _cells(values)}


def _cells(values: Labels | np.ndarray) -> pl.Series:
    """With null for a blank label, a NaN and a negative code."""
    if isinstance(values, Labels):
        return pl.Series([*values.names, None], dtype=pl.String).gather(values.codes)
    cells = pl.Series(values, nan_to_null=True)
    return cells if cells.dtype.is_float() else cells.set(cells < 0, None)


def _table(name: str, roles: ByRole, rows: np.ndarray, files: FileStarts) -> HeldTable:
    columns = {name: cells for role in roles.values() for name, cells in role.items()}
    cells = pl.DataFrame({ROW: rows, **{str(position): cells for position, cells in enumerate(columns.values())}})
    # With commas between cells, the decimal mark is beyond doubt.
    source = Source((name,), separator=",", stand_in=True)
    return HeldTable(source, name, tuple(columns), files or ((name, 0),), packed(cells))
