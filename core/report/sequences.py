"""A log's sequences and actions with their tactics, as tables that can be joined back to the log."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from core.data.actions import SKILL_SEPARATOR, Actions, by_first_use
from core.data.dataset import Dataset
from core.errors import InputError
from core.explore.calendar import EARLIEST_DATE, LATEST_DATE
from core.explore.opportunities import opportunities_of
from core.report.tables import frame_of, texts_at
from core.search.model import Partition
from core.sequences.cut import Sequences, whole_sequences
from core.sequences.steps import steps_of
from core.tactics.tactics import Tactics


@dataclass(frozen=True, eq=False)
class SortedLog:
    """A log whose sequences have been sorted into tactics: a study's own, or another class's."""

    dataset: Dataset
    sequences: Sequences
    partition: Partition
    names: Sequence[str]

    @classmethod
    def of(cls, tactics: Tactics) -> "SortedLog":
        return cls(tactics.dataset, tactics.sequences, tactics.partition, tactics.names)


def sequence_table(actions: Actions, sequences: Sequences) -> pl.DataFrame:
    """Each student's sequences in the order they began. What a sequence spans several of is blank."""
    first, level = sequences.first_actions, sequences.coding.level
    spelled = [sequences.spell(pattern) for pattern in range(len(sequences.patterns))]
    return pl.DataFrame(
        {
            "student": pl.Series(sequences.students).gather(sequences.student),
            "problem": texts_at(actions.problem if level in ("step", "problem") else None, first),
            "step": texts_at(actions.step if level == "step" else None, first),
            "actions": pl.Series(spelled).gather(sequences.pattern),
        }
    )


def classified_sequences(log: SortedLog) -> pl.DataFrame:
    tactics = pl.Series("tactic", log.names).gather(log.partition.of_sequence)
    return sequence_table(log.dataset.actions, log.sequences).with_columns(tactics)


def described_sequences(log: SortedLog) -> pl.DataFrame:
    """With what the log knows of each sequence, and each tactic's probability."""
    actions, sequences, partition = log.dataset.actions, log.sequences, log.partition
    chances = partition.membership[sequences.pattern].round(6)
    return frame_of(
        [
            *classified_sequences(log).to_dict().items(),
            ("sequence", np.arange(1, len(sequences) + 1)),
            ("session", _sessions(actions, sequences)),
            ("time", _times(actions, sequences.first_actions)),
            *_skills(actions, sequences).to_dict().items(),
            ("correct", _right_at_once(actions, sequences)),
            *((f"probability: {name}", each) for name, each in zip(log.names, chances.T, strict=True)),
        ]
    )


def classified_actions(log: SortedLog) -> pl.DataFrame:
    """A row per action, in each student's own order, with where the log has it."""
    actions, check = log.dataset.actions, log.dataset.check
    files, per_row = (check.files, check.per_row) if check else ((("", 0),), 1)
    row, position = np.divmod(actions.row - 1, per_row)
    before = np.array([rows for _, rows in files])
    file = np.asarray(np.searchsorted(before, row, side="right")) - 1
    return pl.DataFrame(
        {
            "student": pl.Series(actions.students).gather(actions.student),
            **({"file": pl.Series([name for name, _ in files]).gather(file)} if len(files) > 1 else {}),
            "row": row + 1 - before[file],
            **({"position": position + 1} if per_row > 1 else {}),
            "action": pl.Series([kind.name for kind in actions.types]).gather(actions.type),
            **tactics_of_actions(log).to_dict(),
        }
    )


def tactics_of_actions(log: SortedLog) -> pl.DataFrame:
    """Each action's sequence and tactic. One that was collapsed or trimmed away still belongs to its sequence."""
    actions, sequences = log.dataset.actions, log.sequences
    whole = whole_sequences(actions, sequences.coding.level or actions.levels[0])
    whole_of_action, sequence_of_whole = np.full(len(actions), -1), np.full(len(whole) + 1, -1)
    whole_of_action[whole.values] = np.repeat(np.arange(len(whole)), whole.lengths)
    sequence_of_whole[whole_of_action[sequences.first_actions]] = np.arange(len(sequences))
    sequence = pl.Series(sequence_of_whole[whole_of_action]).replace(-1, None)
    tactic = pl.Series(log.names).gather(log.partition.of_sequence).gather(sequence)
    return pl.DataFrame({"sequence": sequence + 1, "tactic": tactic})


def _blank(sequences: Sequences, kind: type[pl.DataType]) -> pl.Series:
    return pl.repeat(None, len(sequences), dtype=kind, eager=True)


def _sessions(actions: Actions, sequences: Sequences) -> pl.Series:
    """The one that each begins in, numbered from 1 for each student."""
    if actions.session is None or sequences.coding.level == "student":
        return _blank(sequences, pl.Int64)
    number = by_first_use(actions.session)
    first_of_student = number[np.searchsorted(actions.student, sequences.student)]
    return pl.Series(number[sequences.first_actions] - first_of_student + 1)


def _times(actions: Actions, first: np.ndarray) -> pl.Series:
    """Dates if the log's clock has them, and else its seconds."""
    clock = pl.Series(np.full(len(first), np.nan) if actions.clock is None else actions.clock[first], nan_to_null=True)
    is_dated = clock.count() and clock.is_between(EARLIEST_DATE, LATEST_DATE).all()
    return (1000 * clock).round().cast(pl.Int64).cast(pl.Datetime("ms")) if is_dated else clock


def _skills(actions: Actions, sequences: Sequences) -> pl.DataFrame:
    """The skill of a sequence that is one step, and the student's opportunity at it, from 1."""
    blank = pl.DataFrame({"skill": _blank(sequences, pl.String), "opportunity": _blank(sequences, pl.Int64)})
    if sequences.coding.level != actions.levels[0]:
        return blank
    try:
        turns = opportunities_of(actions, sequences)
    except InputError:
        return blank
    skills = texts_at(turns.skill, np.arange(len(turns.turn)))
    known = pl.DataFrame({"index": turns.sequence, "skill": skills, "opportunity": turns.turn + 1})
    if known["index"].n_unique() < len(known):
        known = known.group_by("index").agg(pl.all().cast(pl.String).str.join(SKILL_SEPARATOR))
    every = pl.DataFrame({"index": np.arange(len(sequences), dtype=turns.sequence.dtype)})
    return every.join(known, on="index", how="left", maintain_order="left").drop("index")


def _right_at_once(actions: Actions, sequences: Sequences) -> pl.Series:
    """The share of its steps whose first action was right: 1 or 0 for a single step."""
    steps = None if actions.correct is None else steps_of(actions)
    if steps is None:
        return _blank(sequences, pl.Float64)
    sequence = sequences.of_action(len(actions))[steps.first]
    inside = sequence >= 0
    right, count = (np.bincount(sequence[inside], each, len(sequences)) for each in (steps.right_at_once[inside], None))
    return pl.Series(right / np.where(count, count, np.nan), nan_to_null=True)
