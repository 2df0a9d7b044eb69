"""Whether a coding makes sequences that mean something, and the coding that does by default."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.data.actions import Actions, Level
from core.data.dataset import Dataset
from core.sequences.alphabet import Coding
from core.sequences.cut import sequence_lengths
from core.sequences.tau import suggest_tau

NEARLY_ALL_SINGLE = 0.9  # of the sequences
NEARLY_ALL_ONE_SIDE = 0.95  # of the durations
FEWEST = 100  # sequences or durations; fewer say too little about a log


AdviceKind = Literal[
    "single-actions", "one-sided", "minute-clock", "retries-apart", "retries-joined", "hints-stepless", "hints-placed"
]
# What the reader notes of a log's habits: the switch of the recipe that changes it, and the levels where it matters.
_REPAIRS: tuple[tuple[AdviceKind, tuple[str, bool], tuple[Level, ...]], ...] = (
    ("retries-apart", ("join_retries", True), ("step", "problem")),
    ("retries-joined", ("join_retries", False), ("step", "problem")),
    ("hints-stepless", ("hints_take_step", True), ("step",)),
    ("hints-placed", ("hints_take_step", False), ("step", "problem")),
)


@dataclass(frozen=True)
class Advice:
    """Something that makes the sequences mean less, or that was mended unasked; and the one change that it offers."""

    kind: AdviceKind
    amount: float = 0  # a share, or a count
    coding: Coding | None = None  # the change, if it is of the coding
    reading: tuple[str, bool] | None = None  # or else a switch of the recipe, and its new value


def advice_on(dataset: Dataset, coding: Coding) -> list[Advice]:
    actions, level = dataset.actions, coding.level or dataset.actions.levels[0]
    notes = {note.kind: note for note in dataset.check.notes} if dataset.check else {}
    advice = []
    if (single := _single_share(actions, level)) >= NEARLY_ALL_SINGLE and coding.shortest == 1:
        coarser = _first_useful(actions, actions.levels[actions.levels.index(level) + 1 :])
        advice.append(Advice("single-actions", single, replace(coding, level=coarser) if coarser else None))
    if "minute-clock" in notes and (coding.tau or coding.type_tau):
        advice.append(Advice("minute-clock", coding=replace(coding, tau=(), type_tau=())))
    elif one_sided := _one_sided(actions, coding):
        advice.append(one_sided)
    for kind, switch, levels in _REPAIRS:
        if kind in notes and level in levels:
            advice.append(Advice(kind, notes[kind].count, reading=switch))
    return advice


def usual_coding(dataset: Dataset) -> Coding:
    """The finest level and a τ of 6 s, unless these data would make nonsense of either."""
    coding = Coding()
    for advice in advice_on(dataset, coding):
        if advice.coding:
            is_of_level = advice.kind == "single-actions"
            coding = (
                replace(coding, level=advice.coding.level)
                if is_of_level
                else replace(advice.coding, level=coding.level)
            )
    return coding


def _single_share(actions: Actions, level: Level) -> float:
    lengths = sequence_lengths(actions, level)
    return float(np.mean(lengths == 1)) if len(lengths) >= FEWEST else 0.0


def _first_useful(actions: Actions, levels: Sequence[Level]) -> Level | None:
    return next((level for level in levels if _single_share(actions, level) < NEARLY_ALL_SINGLE), None)


def _one_sided(actions: Actions, coding: Coding) -> Advice | None:
    """The amount is the share of actions that are short. Types with a τ of their own are the user's own affair."""
    if actions.duration is None or len(coding.tau) != 1 or coding.type_tau:
        return None
    known = actions.duration[~np.isnan(actions.duration)]
    if len(known) < FEWEST:
        return None
    short = float(np.mean(known < coding.tau[0]))
    if max(short, 1 - short) < NEARLY_ALL_ONE_SIDE:
        return None
    tau = suggest_tau(known)
    splits = tau is not None and 1 - NEARLY_ALL_ONE_SIDE < np.mean(known < tau) < NEARLY_ALL_ONE_SIDE
    return Advice("one-sided", short, replace(coding, tau=(tau,) if tau and splits else ()))
