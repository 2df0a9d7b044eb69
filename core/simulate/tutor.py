"""Simulated students who learn skills in a tutor, so that a tactic's effect on the next opportunity is known."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from core.data.actions import Labels
from core.data.dataset import Dataset
from core.data.students import Grouping, Students
from core.sequences.cut import Ragged
from core.simulate import tactics as planted
from core.simulate.students import FIRST_DAY, SimulatedClass, World, actions_of

READING_HINTS = 3  # among the usual tactics: the one that may help
SLOW_ATTEMPT = 1
UNIT = 4  # skills that are practised together
LESSON = 100  # steps


@dataclass(frozen=True)
class Tutor:
    students: int = 21
    skills: int = 48
    turns: int = 24  # at each skill, for a student who does it all
    unfinished: float = 0.0  # the most of the work that a student leaves undone
    effect: float = 0.13  # of reading hints, on being right at once next time
    telling: float = 0.0  # how far reading hints follows what a student already knows of that very skill
    condition: float = 0.0  # how far prompted students favour reading hints, in log odds


def example() -> SimulatedClass:
    """The built-in example, of about the size of the paper's larger data set."""
    return simulate_tutor(Tutor(skills=66, unfinished=0.4, condition=0.9), seed=2010, r2=0.7)


def simulate_tutor(tutor: Tutor, seed: int, r2: float = 0.6) -> SimulatedClass:
    rng, world = np.random.default_rng([seed, 3]), World(tutor.students, r2=r2)
    prompted = rng.permutation(tutor.students) % 2
    units = np.array_split(np.arange(tutor.skills), max(1, tutor.skills // UNIT))
    schedule = np.concatenate([rng.permutation(unit) for unit in units for _ in range(tutor.turns)])
    right, tactic = _work_through(tutor, schedule, prompted, rng)
    done = np.arange(len(schedule)) < len(schedule) * (1 - tutor.unfinished * rng.random((tutor.students, 1)))
    student, place = np.nonzero(done)
    # Being right at once is a way through a step of its own, after the usual four.
    truth, sequences = np.where(right, 4, tactic)[done], _sequences(tactic[done], right[done], rng)

    actions = actions_of(world, student, sequences, rng)
    # Quick and slow overlap, as real durations do.
    seconds = (0.1 + rng.lognormal(np.where(sequences.values % 2, 2.7, 0.9), 0.5)).round(1)
    correct = np.where(sequences.values < 2, 0, -1).astype(np.int8)
    correct[sequences.offsets[1:] - 1] = np.where(sequences.values[sequences.offsets[1:] - 1] < 2, 1, -1)
    names = tuple(f"Skill {number + 1:02}" for number in range(tutor.skills))
    actions = replace(
        actions,
        duration=seconds,
        clock=_clock(seconds, actions.student, np.repeat(place // LESSON, sequences.lengths)),
        correct=correct,
        skill=Labels(np.repeat(schedule[place], sequences.lengths).astype(np.int32), names),
    )
    condition = Grouping("condition", Labels(prompted.astype(np.int32), ("control", "prompted")))
    dataset = Dataset("Simulated class", actions, Students(groupings=(condition,)), simulated=True)
    shares = np.stack([((tactic == each) & done).sum(axis=1) / done.sum(axis=1) for each in range(4)], axis=1)
    return SimulatedClass(world, dataset, planted.usual(), truth, shares).rescored(world, seed)


def _work_through(
    tutor: Tutor, schedule: np.ndarray, prompted: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """(students, steps): whether each was right at once, and its tactic. Abler students and easier skills bring more
    reading of hints."""
    ease = rng.normal(0, 0.5, (tutor.students, 1)) + rng.normal(0, 0.5, tutor.skills)
    known = rng.normal(0, 0.5 + tutor.telling / 2, ease.shape)
    habits = np.log(rng.dirichlet([3, 5, 5, 4], tutor.students))
    turn, has_read = np.zeros(tutor.skills), np.zeros(ease.shape, bool)
    right, tactic = np.zeros((2, tutor.students, len(schedule)), int)
    for place, skill in enumerate(schedule):
        chance = expit(ease[:, skill] + known[:, skill] - 0.9 + 0.45 * np.log1p(turn[skill]))
        right[:, place] = rng.random(tutor.students) < chance + tutor.effect * has_read[:, skill]
        leaning = habits.copy()
        leaning[:, READING_HINTS] += 0.4 * ease[:, skill] + tutor.telling * known[:, skill]
        leaning[:, READING_HINTS] += tutor.condition * (prompted - 0.5)
        chosen = planted.draw(np.exp(leaning) / np.exp(leaning).sum(axis=1, keepdims=True), rng)
        tactic[:, place] = np.where(right[:, place], 0, chosen)
        turn[skill], has_read[:, skill] = turn[skill] + 1, tactic[:, place] == READING_HINTS
    return right.astype(bool), tactic


def _sequences(tactic: np.ndarray, right: np.ndarray, rng: np.random.Generator) -> Ragged:
    """A step that is right at once is one slow attempt, and any other has two actions or more."""
    drawn = planted.sample(planted.usual(), tactic, rng)
    lengths = np.where(right, 1, np.maximum(drawn.lengths, 2))
    made = Ragged.of(np.full(lengths.sum(), SLOW_ATTEMPT, np.int16), lengths)
    step = np.repeat(np.arange(len(drawn)), drawn.lengths)
    place = np.arange(len(step)) - drawn.offsets[step] + made.offsets[step]
    made.values[place[~right[step]]] = drawn.values[~right[step]]
    return made


def _clock(seconds: np.ndarray, student: np.ndarray, lesson: np.ndarray) -> np.ndarray:
    """Lessons are at nine on Mondays, Wednesdays and Fridays."""
    is_first = (np.diff(student, prepend=-1) != 0) | (np.diff(lesson, prepend=-1) != 0)
    passed = seconds.cumsum()
    since = passed - np.maximum.accumulate(np.where(is_first, passed - seconds, 0))
    return (FIRST_DAY + 86_400 * (7 * (lesson // 3) + 2 * (lesson % 3)) + 9 * 3600 + since).round(1)
