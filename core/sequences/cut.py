"""Cut a log's actions into sequences."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from core.data.actions import Actions, Level
from core.errors import InputError
from core.sequences.alphabet import Alphabet, Coding


@dataclass(frozen=True, eq=False)
class Ragged:
    """Rows of different lengths in one array: row i is values[offsets[i] : offsets[i + 1]]."""

    values: np.ndarray
    offsets: np.ndarray  # int64

    @classmethod
    def of(cls, values: np.ndarray, lengths: np.ndarray) -> "Ragged":
        return cls(values, np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, rows: np.ndarray) -> "Ragged":
        return self._spans(self.offsets[rows], self.lengths[rows])

    def clipped(self, longest: int) -> "Ragged":
        return self._spans(self.offsets[:-1], np.minimum(self.lengths, longest))

    def _spans(self, starts: np.ndarray, lengths: np.ndarray) -> "Ragged":
        index = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        index += np.arange(len(index))
        return Ragged.of(self.values[index], lengths)


@dataclass(frozen=True, eq=False)
class Sequences:
    """A log's sequences, ordered by student and then by when they began."""

    coding: Coding  # with its level filled in
    alphabet: Alphabet
    students: tuple[str, ...]
    student: np.ndarray  # int32 per sequence, into students
    actions: Ragged  # per sequence, indices into the log's Actions
    pattern: np.ndarray  # int32 per sequence, into patterns
    patterns: Ragged  # the distinct sequences, as int16 symbols, in dictionary order
    left_out: int  # actions in no sequence: a blank step or problem, or a type that the alphabet lacks
    dropped: int = 0  # sequences that were too short
    trimmed: int = 0  # sequences that were too long

    def __len__(self) -> int:
        return len(self.student)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each pattern occurs."""
        return np.bincount(self.pattern, minlength=len(self.patterns))

    @cached_property
    def per_student(self) -> np.ndarray:
        return np.bincount(self.student, minlength=len(self.students))

    @property
    def are_one_per_student(self) -> bool:
        return bool(self.per_student.max() == 1)

    @cached_property
    def position(self) -> np.ndarray:
        """Each sequence's place in its student's work, from 0."""
        return np.arange(len(self)) - (np.cumsum(self.per_student) - self.per_student)[self.student]

    @property
    def first_actions(self) -> np.ndarray:
        """Each sequence's, as an index into the log's actions."""
        return self.actions.values[self.actions.offsets[:-1]]

    def of_action(self, actions: int) -> np.ndarray:
        """For each of the log's `actions`, its sequence; -1 if it is in none."""
        sequence = np.full(actions, -1, np.int32)
        sequence[self.actions.values] = np.repeat(np.arange(len(self), dtype=np.int32), self.actions.lengths)
        return sequence

    def spell(self, pattern: int) -> str:
        return self.alphabet.spell(self.patterns[pattern])


def cut(actions: Actions, coding: Coding, alphabet: Alphabet | None = None) -> Sequences:
    """Pass the `alphabet` of a saved study to read another log in its symbols."""
    level = coding.level or actions.levels[0]
    if level not in actions.levels:
        raise InputError(
            f"This log has no {level} column, so it cannot be cut at {level} level. "
            f"Point out that column, or choose another level: {', '.join(actions.levels)}."
        )
    alphabet = alphabet or Alphabet.of(actions.types, coding)
    symbols = alphabet.code(actions, coding)
    members = _group(_keys(actions, level), symbols >= 0)
    if not len(members):
        raise InputError(f"No action is left at {level} level. Check the {level} column and the action labels.")
    left_out = len(actions) - len(members.values)
    if coding.collapse:
        members = _collapsed(members, symbols)
    lengths = members.lengths
    if lengths.max() < coding.shortest:
        raise InputError(f"No sequence has {coding.shortest} actions at {level} level. Keep shorter ones too.")
    if coding.shortest > 1:
        members = members.take(np.flatnonzero(lengths >= coding.shortest))
    if coding.longest:
        members = members.clipped(coding.longest)
    pattern, patterns = _distinct(Ragged(symbols[members.values], members.offsets))
    return Sequences(
        coding=replace(coding, level=level),
        alphabet=alphabet,
        students=actions.students,
        student=actions.student[members.values[members.offsets[:-1]]],
        actions=members,
        pattern=pattern,
        patterns=patterns,
        left_out=left_out,
        dropped=len(lengths) - len(members),
        trimmed=int((lengths > coding.longest).sum()) if coding.longest else 0,
    )


def sequence_lengths(actions: Actions, level: Level) -> np.ndarray:
    """How many actions each sequence at this level has, in no order. It is much quicker than cutting."""
    keys = _keys(actions, level)
    return pl.Series(keys[keys >= 0]).unique_counts().to_numpy()


def whole_sequences(actions: Actions, level: Level) -> Ragged:
    """The actions of each sequence at this level, with none dropped, trimmed or collapsed."""
    return _group(_keys(actions, level), np.ones(len(actions), bool))


def _collapsed(members: Ragged, symbols: np.ndarray) -> Ragged:
    """Only the first action of each run of one symbol."""
    begins = np.diff(symbols[members.values], prepend=-1) != 0
    begins[members.offsets[:-1]] = True
    return Ragged.of(members.values[begins], np.add.reduceat(begins, members.offsets[:-1], dtype=np.int64))


def _keys(actions: Actions, level: Level) -> np.ndarray:
    """One number per sequence, on each of its actions; negative on those in none."""
    if level == "step" and actions.step is not None:
        visit = actions.student if actions.visit is None else actions.visit
        step = actions.step.codes
        return np.where(step < 0, -1, visit.astype(np.int64) * len(actions.step.names) + step)
    if level == "student" and actions.after_gap is not None:
        return np.cumsum(actions.after_gap | (np.diff(actions.student, prepend=-1) != 0))
    return np.asarray({"problem": actions.visit, "session": actions.session}.get(level, actions.student))


def _group(keys: np.ndarray, usable: np.ndarray) -> Ragged:
    kept = np.flatnonzero(usable & (keys >= 0)).astype(np.int32)
    kept = kept[np.argsort(keys[kept], kind="stable")]
    starts = np.flatnonzero(np.diff(keys[kept], prepend=-1))
    return Ragged(kept, np.append(starts, len(kept))).take(np.argsort(kept[starts], kind="stable"))


def _distinct(rows: Ragged) -> tuple[np.ndarray, Ragged]:
    # Big-endian bytes sort as the symbols do.
    spelled = pl.Series([rows.values.astype(">u2").tobytes()], dtype=pl.Binary)
    spans = pl.DataFrame({"start": 2 * rows.offsets[:-1], "size": 2 * rows.lengths})
    words = spans.select(pl.lit(spelled).first().bin.slice(pl.col("start"), pl.col("size"))).to_series()
    ordered = words.unique().sort()
    pattern = words.replace_strict(ordered, np.arange(len(ordered), dtype=np.int32)).to_numpy().astype(np.int32)
    example = np.empty(len(ordered), np.int64)
    example[pattern] = np.arange(len(rows))
    return pattern, rows.take(example)
