"""Results as unrounded tables for other programs."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from core.analysis.model import TacticSet
from core.answers.link_model import are_kinds_of_student
from core.answers.strategy_names import ALL_STUDENTS, strategy_labels
from core.data.actions import Labels
from core.data.dataset import Dataset
from core.explore.selection import Selection
from core.explore.transitions import transitions_of
from core.search.model import Partition
from core.stats.transitions import probabilities
from core.tactics.tactics import Tactics
from core.wording.table import ResultTable


def student_shares(
    dataset: Dataset, partition: Partition, names: Sequence[str], predicted: np.ndarray | None
) -> pl.DataFrame:
    """student, outcome and predicted, then each tactic's share of the student's sequences."""
    missing = np.full(len(dataset.actions.students), np.nan)
    return frame_of(
        [
            ("student", dataset.actions.students),
            ("outcome", dataset.outcome.values if dataset.outcome else missing),
            ("predicted", missing if predicted is None else predicted),
            *zip(names, partition.mix.T, strict=True),
        ]
    )


def student_variables(tactics: Tactics) -> list[tuple[str, str, pl.Series]]:
    """Everything known per student, each with a name that SPSS accepts and a label for people."""
    dataset, partition, new = tactics.dataset, tactics.partition, tactics.search.evidence.new_students
    outcome, everyone = dataset.outcome, np.arange(len(dataset.actions.students))
    variables: list[tuple[str, str, object]] = [("student", "student", dataset.actions.students)]
    for number, grouping in enumerate(dataset.students.groupings, 1):
        name, label = ("group", "group") if number == 1 else (f"group{number}", f"group: {grouping.name}")
        variables.append((name, label, texts_at(grouping.groups, everyone)))
    variables.append(("class", "class", dataset.students.classes and texts_at(dataset.students.classes, everyone)))
    if outcome:
        variables += [
            ("pre", "pre-test", outcome.pre),
            ("post", "post-test", outcome.post),
            *((f"covariate{number}", *covariate) for number, covariate in enumerate(outcome.covariates, 1)),
            ("outcome", f"outcome: {outcome.name}", outcome.values),
            ("predicted", "predicted", tactics.predicted),
            ("held_out", "predicted as a new student", new.predicted if new else None),
        ]
    variables.append(("sequences", "sequences", partition.counts.sum(axis=1)))
    for kind, values in (("share", partition.mix), ("count", partition.counts)):
        variables += [(f"{kind}{i + 1}", f"{kind}: {name}", values[:, i]) for i, name in enumerate(tactics.names)]
    variables += [
        (f"own{way.index + 1 - len(tactics)}", f"rate: {way.name}", tactics.rates[:, way.index])
        for way in tactics.ways
        if way.own
    ]
    if not are_kinds_of_student(tactics) and tactics.kinds.count > 1:
        variables.append(("strategy", "strategy", texts_at(strategy_labels(tactics), everyone)))
    variables.append(("simulated", "simulated", ["yes"] * len(everyone) if dataset.simulated else None))
    return [(name, label, _series(values)) for name, label, values in variables if values is not None]


def parameter_table(tactics: TacticSet) -> pl.DataFrame:
    """Every probability of every HMM, one to a row. States are numbered from 1."""
    collection, rows = tactics.collection, []
    for index, (name, hmm) in enumerate(zip(tactics.names, collection.hmms, strict=True)):
        entries: list[tuple] = []
        if collection.weights is not None:
            entries.append(("weight", None, None, None, None, collection.weights[index]))
        for state in range(hmm.states):
            here = state + 1
            entries.append(("start", here, None, None, None, hmm.start[state]))
            entries += [("transition", here, to, None, None, p) for to, p in enumerate(hmm.transition[state], 1)]
            if hmm.end is not None:
                entries.append(("end", here, None, None, None, hmm.end[state]))
            emitted = zip(tactics.alphabet.symbols, hmm.emission[state], strict=True)
            entries += [("emission", here, None, symbol.letter, symbol.name, p) for symbol, p in emitted]
        rows += [(name, *entry) for entry in entries]
    schema = {
        "tactic": str,
        "parameter": str,
        "state": int,
        "to_state": int,
        "symbol": str,
        "meaning": str,
        "probability": float,
    }
    return pl.DataFrame(rows, schema, orient="row")


def transition_table(tactics: Tactics) -> pl.DataFrame:
    """From each kind of action to the next: in the whole log, where the tactic is blank, and then in each tactic."""
    sequences, frames = tactics.sequences, []
    transitions = transitions_of(sequences, most=len(sequences.alphabet))
    names = pl.Series(transitions.names)
    for name, tactic in [(None, None), *((each.name, each.index) for each in tactics)]:
        counts = transitions.among(sequences, Selection(tactic).pick(sequences, tactics.partition))
        source, target = edges = np.nonzero(counts)
        columns = {"from": names.gather(source), "to": names.gather(target), "count": counts[edges].astype(int)}
        frame = pl.DataFrame(columns | {"probability": probabilities(counts)[edges]})
        frames.append(frame.insert_column(0, pl.repeat(name, len(frame), dtype=pl.String, eager=True).alias("tactic")))
    return pl.concat(frames)


def strategy_table(tactics: Tactics) -> pl.DataFrame:
    """A row per student of the log. Where each has a single sequence, there are no strategies beyond the tactics."""
    students = tactics.sequences.students
    labels = Labels.of([ALL_STUDENTS] * len(students)) if are_kinds_of_student(tactics) else strategy_labels(tactics)
    return pl.DataFrame({"student": students, "strategy": texts_at(labels, np.arange(len(students)))})


def unrounded(table: ResultTable) -> pl.DataFrame:
    """An interval becomes two columns."""
    columns: list[tuple[str, object]] = []
    for column in table.columns:
        label, values = column.statistic.label, list(column.values)
        if not column.statistic.numeric:
            columns.append((label, pl.Series(values, dtype=pl.String)))
        elif any(isinstance(value, tuple) for value in values):
            low, high = _finite([value or (None, None) for value in values]).T
            columns += [(f"{label}, low", low), (f"{label}, high", high)]
        else:
            columns.append((label, _finite(values)))
    return frame_of(columns)


def frame_of(columns: Iterable[tuple[str, object]]) -> pl.DataFrame:
    """A tactic may be named like another column, and is then told apart by a number."""
    named: dict[str, pl.Series] = {}
    for name, values in columns:
        unique, number = name, 1
        while unique in named:
            number += 1
            unique = f"{name} ({number})"
        named[unique] = _series(values)
    return pl.DataFrame(named)


def _finite(values: list) -> np.ndarray:
    numbers = np.array(values, float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _series(values: object) -> pl.Series:
    return pl.Series("", values, nan_to_null=True)  # type: ignore[arg-type]


def texts_at(labels: Labels | None, rows: np.ndarray) -> pl.Series:
    if labels is None:
        return pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    return pl.Series([*labels.names, None], dtype=pl.String).gather(labels.codes[rows])
