"""Does a tactic go with getting the skill right next time?"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.stats.fixed_effects import clustered_slope, without_effects
from core.stats.regression import UNKNOWN, Estimate
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted, listed
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

FEWEST_STEPS = 20  # with the tactic, and without it
LAST_TURN = 20  # later turns share one term
CLEAR_GAP = 1.28  # standard errors by which the next turn must outdo the last: one-sided, 10%
WIDE_GAP = 2.58  # where some tactic shows what was known, since that colours every comparison with it

Meaning = Literal[
    "More success next time",
    "Less success next time",
    "Shows what was known",
    "Cannot tell",
    "No clear link",
    "Too few steps",
]
NEXT = Statistic(
    "Next time", "How many points likelier the student is to be right at once at their next turn.", apa.points
)
LAST = Statistic("Last time", "The same for their turn before, which the tactic cannot have changed.", apa.points)
LAST_P = Statistic("Its p", "How often chance alone would give so clear a link to the turn before.", apa.p_value)
READING = Statistic("Reading", "What the two together allow one to say.")


@dataclass(frozen=True)
class TurnEffect:
    """Of one tactic, against every other way through a step that did not begin well."""

    steps: int
    opportunities: int  # its steps, each counted once per skill
    forward: Estimate
    backward: Estimate
    p: float  # of the forward one, allowing for every tactic
    gap: float  # the standard errors by which it must outdo the backward one

    @property
    def reading(self) -> Meaning:
        forward, backward = self.forward, self.backward
        if math.isnan(self.p):
            return "Too few steps"
        if self.p > ALPHA:
            return "No clear link"
        sign = math.copysign(1, forward.value)
        if sign * backward.value > 0 and backward.p <= 2 * ALPHA:
            return "Shows what was known"
        error = math.hypot(forward.standard_error, backward.standard_error)
        if not sign * (forward.value - backward.value) > self.gap * error:  # also where the last turn is unknown
            return "Cannot tell"
        return "More success next time" if sign > 0 else "Less success next time"

    @property
    def is_claimed(self) -> bool:
        return self.reading in ("More success next time", "Less success next time")


@dataclass(frozen=True, eq=False)
class NextAnswer(Answer):
    effects: tuple[TurnEffect, ...]  # per way of working
    sequences: np.ndarray  # those of the steps that did not begin well, and have a next turn

    @property
    def summary(self) -> str:
        endings: dict[Meaning, str] = {
            "More success next time": "students are likelier to get the skill right next time than otherwise",
            "Less success next time": "students are less likely to get it right next time than otherwise",
            "Shows what was known": "the next try at a skill goes differently, but so did the one before: it may only "
            "show what students already knew",
        }
        pairs = list(zip(self.tactics.ways, self.effects, strict=True))
        sentences = [
            f"With {listed(names)}, {ending}."
            for reading, ending in endings.items()
            if (names := each_quoted(way.name for way, effect in pairs if effect.reading == reading))
        ]
        if all(effect.reading == "Too few steps" for effect in self.effects):
            return "Too few students meet a skill again after a step that went wrong to tell what goes with success."
        return " ".join(sentences) or "No tactic surely goes with getting the skill right next time."

    @property
    def table(self) -> ResultTable:
        ways, effects, turns = self.tactics.ways, self.effects, self.tactics.opportunities
        has_several_skills = any(each.opportunities > each.steps for each in effects)
        columns = [
            (glossary.TACTIC, [way.label for way in ways]),
            (glossary.STEPS, [each.steps for each in effects]),
            (glossary.OPPORTUNITIES, [each.opportunities for each in effects] if has_several_skills else None),
            (NEXT, [each.forward.value for each in effects]),
            (glossary.POINTS_INTERVAL, [each.forward.interval for each in effects]),
            (glossary.FAMILY_P, [each.p for each in effects]),
            (LAST, [each.backward.value for each in effects]),
            (LAST_P, [each.backward.p for each in effects]),
            (READING, [each.reading for each in effects]),
        ]
        note = (
            "In percentage points, among steps that were not right at once, against the other tactics. Student, skill "
            "and turn are held equal, and errors are clustered by student. It is an association."
        )
        if has_several_skills:
            note += f" {glossary.SEVERAL_SKILLS}"
        if turns.is_guessed:
            note += f" {glossary.GUESSED_RIGHT}"
        if turns.without_skill:
            note += f" Left out, for having no skill: {apa.counted(turns.without_skill, 'step')}."
        return result_table("The next opportunity", columns, note, [way.colour for way in ways], self.selection)

    def selection(self, way: int) -> Selection:
        return self.tactics.ways[way].among(
            Selection(sequences=self.sequences, label="steps that were not right at once")
        )


def next_opportunity(tactics: Tactics) -> NextAnswer:
    """Raises InputError, saying what the log lacks."""
    turns = tactics.opportunities
    if tactics.sequences.are_one_per_student:
        raise InputError("Each student has a single sequence, so there is no next time. Choose a finer level.")
    rows, held, forward = _effects(tactics, later=True)
    _, _, backward = _effects(tactics, later=False)
    p = tactics.corrected([each.p for each in forward]).tolist()
    gap = WIDE_GAP if (tactics.corrected([each.p for each in backward]) <= ALPHA).any() else CLEAR_GAP
    steps, opportunities = map(turns.count_steps, held), map(len, held)
    effects = (TurnEffect(*each, gap) for each in zip(steps, opportunities, forward, backward, p, strict=True))
    return NextAnswer(tactics, tuple(effects), np.unique(turns.sequence[rows]))


def _effects(tactics: Tactics, later: bool) -> tuple[np.ndarray, list[np.ndarray], list[Estimate]]:
    """Return the turns that are used and, for each way, those that it holds and its link to the neighbouring turn."""
    turns = tactics.opportunities
    neighbour = turns.neighbour(later)
    rows = np.flatnonzero(~turns.right & (neighbour >= 0))
    pattern, student = tactics.sequences.pattern[turns.sequence[rows]], turns.student[rows]
    used = np.column_stack([way.holds[pattern] for way in tactics.ways])
    held, steps = [rows[holds] for holds in used.T], turns.count_steps(rows)
    if steps < 2 * FEWEST_STEPS:
        return rows, held, [UNKNOWN] * len(held)
    factors = student, turns.skill.codes[rows], np.minimum(turns.turn[rows], LAST_TURN)
    right, *columns = without_effects(np.column_stack([turns.right[neighbour[rows]], used]).astype(float), factors).T
    enough = [FEWEST_STEPS <= turns.count_steps(own) <= steps - FEWEST_STEPS for own in held]
    slopes = (
        clustered_slope(x, right, student) if is_enough else None for x, is_enough in zip(columns, enough, strict=True)
    )
    return rows, held, [slope or UNKNOWN for slope in slopes]
