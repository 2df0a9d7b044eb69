"""Simulated studies of ordinary design, in which a careless verdict would mislead.

A world is a log, and a way to draw fresh scores for it. Every log is of the four usual tactics.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from core.data.actions import HINT, Actions, Labels
from core.data.dataset import Dataset
from core.data.students import Grouping, Outcome, Students
from core.simulate import tactics as planted
from core.simulate.students import PROBLEMS, World, actions_of

USUAL_MIX = np.array([0.55, 0.15, 0.15, 0.15])
EFFECTS = np.array([1, -1, -1.5, 0.5])  # of each tactic, where tactics matter; able students favour the good ones
STEPS = World().steps
PROBLEMS_EACH = 20
ITEMS = 20  # in a test

Rng = np.random.Generator


@dataclass(frozen=True, eq=False)
class Course:
    actions: Actions
    shares: np.ndarray  # (students, tactics): the planted ones
    trait: np.ndarray  # per student, in standard units: what shaped their log, such as ability or the condition

    def __len__(self) -> int:
        return len(self.trait)

    def dataset(self, students: Students) -> Dataset:
        return Dataset("Simulated class", self.actions, students, simulated=True)


Scores = Callable[[Course, Rng], Students]


# Logs


def ordinary(students: int, rng: Rng) -> Course:
    return _course(_mixes(np.zeros(students), rng), _amounts(students, rng), rng.normal(size=students), rng)


def by_ability(students: int, rng: Rng) -> Course:
    ability = rng.normal(size=students)
    return _course(_mixes(0.4 * ability, rng), _amounts(students, rng), ability, rng)


def by_condition(students: int, rng: Rng) -> Course:
    condition = np.resize([-1.0, 1.0], students)
    return _course(_mixes(0.25 * condition, rng), _amounts(students, rng), condition, rng)


def by_teacher(students: int, rng: Rng) -> Course:
    style = np.resize(rng.normal(size=6), students)
    return _course(_mixes(0.3 * style, rng), _amounts(students, rng), style, rng)


def some_did_little(students: int, rng: Rng) -> Course:
    did_little = np.arange(students) < students / 5
    amounts = np.where(did_little, rng.integers(3, 12, students), _amounts(students, rng))
    return _course(_mixes(np.zeros(students), rng), amounts, did_little.astype(float), rng)


def fixed_problems(students: int, rng: Rng) -> Course:
    return _course(
        _mixes(np.zeros(students), rng), np.full(students, 3 * PROBLEMS_EACH * STEPS), np.zeros(students), rng
    )


def mastery(students: int, rng: Rng) -> Course:
    """Weaker students practise for longer, and work less well."""
    ability = rng.normal(size=students)
    amounts = (_amounts(students, rng) * np.exp(-0.4 * ability)).astype(int)
    return _course(_mixes(0.4 * ability, rng), amounts, ability, rng)


def tracked(students: int, rng: Rng) -> Course:
    """Tactics belong to problems, and abler students are given later ones."""
    ability = rng.normal(size=students)
    first = np.rint((PROBLEMS - PROBLEMS_EACH) * expit(ability + 0.5 * rng.normal(size=students))).astype(int)
    return _by_problem(first[:, None] + np.arange(PROBLEMS_EACH), ability, rng)


def adaptive(students: int, rng: Rng) -> Course:
    """Tactics belong to problems, and each answer moves a student to a harder or an easier one."""
    ability, problems = rng.normal(size=students), np.full((students, PROBLEMS_EACH), PROBLEMS // 2)
    for turn in range(1, PROBLEMS_EACH):
        is_right = rng.random(students) < expit(1.5 * ability - (problems[:, turn - 1] - PROBLEMS / 2) / 8)
        problems[:, turn] = np.clip(problems[:, turn - 1] + np.where(is_right, 3, -3), 0, PROBLEMS - 1)
    return _by_problem(problems, ability, rng)


def _by_problem(problems: np.ndarray, ability: np.ndarray, rng: Rng) -> Course:
    of_problem, problem = _mixes(np.linspace(1, -1, PROBLEMS), rng), np.repeat(problems.ravel(), STEPS)
    student = np.repeat(np.arange(len(ability)), PROBLEMS_EACH * STEPS)
    return _logged(student, planted.draw(of_problem[problem], rng), ability, rng, problem)


def _mixes(leaning: np.ndarray, rng: Rng) -> np.ndarray:
    mixes = rng.dirichlet(16 * USUAL_MIX, len(leaning)) * np.exp(leaning[:, None] * EFFECTS)
    return mixes / mixes.sum(axis=1, keepdims=True)


def _amounts(students: int, rng: Rng) -> np.ndarray:
    return np.rint(PROBLEMS_EACH * STEPS * rng.lognormal(0, 0.25, students)).astype(int)


def _course(mixes: np.ndarray, amounts: np.ndarray, trait: np.ndarray, rng: Rng) -> Course:
    student = np.repeat(np.arange(len(mixes)), amounts)
    return _logged(student, planted.draw(mixes[student], rng), trait, rng)


def _logged(
    student: np.ndarray, truth: np.ndarray, trait: np.ndarray, rng: Rng, problem: np.ndarray | None = None
) -> Course:
    sequences = planted.sample(planted.usual(), truth, rng)
    actions = actions_of(World(len(trait)), student, sequences, rng)
    if problem is not None and actions.problem:
        actions = replace(actions, problem=replace(actions.problem, codes=np.repeat(problem, sequences.lengths)))
    counts = np.bincount(student * len(EFFECTS) + truth, minlength=len(trait) * len(EFFECTS)).reshape(len(trait), -1)
    return Course(actions, counts / counts.sum(axis=1, keepdims=True), trait)


# Scores


def gains(signal: Callable[[Course], np.ndarray], r2: float) -> Scores:
    """Gains of which the `signal` explains this part."""
    return lambda course, rng: _with_gains(_mixed(signal(course), r2, rng), rng)


def tactics(course: Course) -> np.ndarray:
    return course.shares @ EFFECTS


def trait(course: Course) -> np.ndarray:
    return course.trait


def time_on_task(course: Course) -> np.ndarray:
    return np.log(np.bincount(course.actions.student, course.actions.duration))


def right_at_once(course: Course) -> np.ndarray:
    """The share of steps that took one attempt and nothing else."""
    actions = course.actions
    assert actions.visit is not None
    assert actions.step is not None
    first = np.flatnonzero(np.diff(actions.visit * STEPS + actions.step.codes, prepend=-1))
    is_right = (np.diff(first, append=len(actions)) == 1) & (actions.type[first] != actions.types.index(HINT))
    return np.bincount(actions.student[first], is_right) / np.bincount(actions.student[first])


def mostly_work(course: Course) -> np.ndarray:
    """With an R² of 0.55, the amount of work explains 50% and tactics 5%."""
    work = np.log(np.bincount(course.actions.student))
    design = np.column_stack([np.ones(len(course)), work])
    apart = tactics(course) - design @ np.linalg.lstsq(design, tactics(course))[0]
    return np.sqrt(0.5) * _standard(work) + np.sqrt(0.05) * _standard(apart)


def bounded_tests(before: float, after: float) -> Scores:
    """Everyone learns alike, from so much of a test right to so much."""

    def scores(course: Course, rng: Rng) -> Students:
        pre, post = (rng.binomial(ITEMS, expit(logit(usual) + course.trait)) / ITEMS for usual in (before, after))
        return Students((Outcome("gain", "gain", post - pre, pre, post),))

    return scores


def all_reach_mastery(course: Course, rng: Rng) -> Students:
    pre, post = 40 + 10 * course.trait + 6 * rng.normal(size=len(course)), 80 + 6 * rng.normal(size=len(course))
    return Students((Outcome("gain", "gain", post - pre, pre, post),))


def condition_matters(course: Course, rng: Rng) -> Students:
    condition = Grouping("condition", Labels((course.trait > 0).astype(np.int32), ("control", "treated")))
    return replace(gains(trait, 0.2)(course, rng), conditions=(condition,))


def teachers_differ(course: Course, rng: Rng) -> Students:
    teacher = np.arange(len(course), dtype=np.int32) % 6
    students = _with_gains(_mixed(rng.normal(size=6)[teacher], 0.25, rng), rng)
    return replace(students, classes=Labels(teacher, tuple("ABCDEF")), class_columns=("teacher",))


def noisier_with_trait(course: Course, rng: Rng) -> Students:
    return _with_gains(rng.normal(size=len(course)) * (1 + 1.5 * course.trait), rng)


def some_drop_out(r2: float) -> Scores:
    """Those with poor tactics, and those who would have scored low, are the likeliest 27% to leave."""

    def scores(course: Course, rng: Rng) -> Students:
        gain = _mixed(tactics(course), r2, rng)
        staying = _standard(tactics(course)) + gain + rng.normal(size=len(course))
        return _with_gains(np.where(staying > np.quantile(staying, 0.27), gain, np.nan), rng)

    return scores


def few_pass(course: Course, rng: Rng) -> Students:
    return Students((Outcome("passed", "column", (rng.permutation(len(course)) < 0.15 * len(course)).astype(float)),))


def skewed(course: Course, rng: Rng) -> Students:
    return _with_gains(rng.lognormal(size=len(course)), rng)


def _with_gains(gain: np.ndarray, rng: Rng) -> Students:
    pre = 40 + 8 * rng.normal(size=len(gain))
    return Students((Outcome("gain", "gain", 20 + 8 * gain, pre, pre + 20 + 8 * gain),))


def _mixed(signal: np.ndarray, r2: float, rng: Rng) -> np.ndarray:
    return np.sqrt(r2) * _standard(signal) + np.sqrt(1 - r2) * rng.normal(size=len(signal))


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)
