"""A class of simulated students, whose tactics and their link to learning are known."""

from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_lowercase
from typing import Literal

import numpy as np
import polars as pl

from core.data.actions import ATTEMPT, HINT, Actions, ActionType, Labels
from core.data.dataset import Dataset
from core.data.students import Grouping, Outcome, Students
from core.hmm.model import HMM
from core.sequences.cut import Ragged
from core.simulate import tactics as planted
from core.simulate.departures import Departures, chosen_tactics, sequences_of

PROBLEMS = 60
FIRST_DAY = 1_788_739_200  # Monday 7 September 2026, in seconds
NAMED_TACTICS = {
    "usual": planted.usual,
    "reordered": planted.reordered,
    "single": planted.single,
    "two orders": planted.two_orders,
}


@dataclass(frozen=True)
class World:
    students: int = 21
    actions: int = 57_000  # roughly
    tactics: Literal["usual", "reordered", "single", "two orders", "drawn"] = "usual"  # over two types are always drawn
    types: int = 2
    drawn_tactics: int = 4
    drawn_length: float = 5.0
    steps: int = 8  # per problem
    classes: int = 1
    class_effect: float = 0.0  # how far classes differ in behaviour and in gain, in standard deviations
    driver: Literal["tactics", "hints", "work", "ability"] = "tactics"  # what the scores follow
    r2: float = 0.6  # the share of their variance that it explains; 0 is pure noise
    departures: Departures | None = None  # from the model that the search fits


@dataclass(frozen=True, eq=False)
class SimulatedClass:
    world: World
    dataset: Dataset
    tactics: tuple[HMM, ...]
    truth: np.ndarray  # the tactic behind each step sequence, in order
    shares: np.ndarray  # (students, tactics)

    def rescored(self, world: World, seed: int) -> "SimulatedClass":
        """The same log with fresh scores."""
        outcome = _outcome(world, self.dataset.actions, self.shares, np.random.default_rng([seed, 1]))
        names = tuple(f"Class {number + 1}" for number in range(world.classes))
        classes = Labels(_classes(world), names) if world.classes > 1 else None
        students = replace(self.dataset.students, outcomes=(outcome,), classes=classes)
        return replace(self, world=world, dataset=replace(self.dataset, students=students))

    @property
    def log(self) -> pl.DataFrame:
        actions = self.dataset.actions
        assert actions.problem
        assert actions.step
        columns: dict[str, object] = {
            "student": pl.Series(actions.students).gather(actions.student),
            "problem": pl.Series(actions.problem.names).gather(actions.problem.codes),
            "step": pl.Series(actions.step.names).gather(actions.step.codes),
            "action": pl.Series([kind.name for kind in actions.types]).gather(actions.type),
            "duration": actions.duration,
        }
        if actions.clock is not None and actions.skill and actions.correct is not None:
            columns |= {
                "time": as_dates(actions.clock),
                "skill": pl.Series(actions.skill.names).gather(actions.skill.codes),
                "correct": pl.Series([0, 1, None]).gather(actions.correct),
            }
        return pl.DataFrame(columns).with_columns(simulated=pl.lit("yes"))

    @property
    def scores(self) -> pl.DataFrame:
        outcome, students = self.dataset.outcome, self.dataset.students
        assert outcome
        columns: dict[str, object] = {
            "student": self.dataset.actions.students,
            "pre": outcome.pre,
            "post": outcome.post,
        }
        for name, labels in {
            "class": students.classes,
            students.groupings[0].name: students.groupings[0].groups,
        }.items():
            if labels:
                columns[name] = pl.Series(labels.names).gather(labels.codes)
        return pl.DataFrame(columns).with_columns(simulated=pl.lit("yes"))

    def write(self, folder: Path) -> tuple[Path, Path]:
        return write_files(folder, self.log, self.scores, "simulated")


def write_files(folder: Path, log: pl.DataFrame, scores: pl.DataFrame, name: str) -> tuple[Path, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = folder / f"{name}-log.csv", folder / f"{name}-scores.csv"
    for frame, path in zip((log, scores), paths, strict=True):
        frame.write_csv(path)
    return paths


def as_dates(seconds: np.ndarray) -> pl.Series:
    return pl.Series(np.rint(1000 * seconds).astype(np.int64)).cast(pl.Datetime("ms")).dt.strftime("%F %T%.3f")


def simulate(world: World = World(), seed: int = 0) -> SimulatedClass:
    rng = np.random.default_rng([seed, 0])
    tactics = _tactics(world, rng)
    usual_mix = np.array([0.55, 0.15, 0.15, 0.15]) if _is_usual(world) else np.full(len(tactics), 1 / len(tactics))
    lengths = [np.linalg.solve(np.eye(hmm.states) - hmm.transition.T, hmm.start).sum() for hmm in tactics]
    if world.departures and world.departures.lengths != "own":
        lengths = [world.departures.mean_length] * len(tactics)

    mix = rng.dirichlet(4 * len(tactics) * usual_mix, world.students)
    mix *= np.exp(0.5 * world.class_effect * rng.normal(size=(world.classes, len(tactics))))[_classes(world)]
    mix /= mix.sum(axis=1, keepdims=True)
    work = rng.lognormal(0, 0.25, world.students)
    work = np.maximum(1, np.rint(work * world.actions / (work @ mix @ lengths))).astype(int)

    student = np.repeat(np.arange(world.students, dtype=np.int32), work)
    if world.departures:
        truth = chosen_tactics(world.departures, mix[student], *_problems_and_steps(world, student), rng)
        sequences = sequences_of(world.departures, tactics, truth, student, rng)
    else:
        truth = np.concatenate([rng.choice(len(tactics), n, p=p) for n, p in zip(work, mix, strict=True)])
        sequences = planted.sample(tactics, truth, rng)
    shares = np.zeros_like(mix)
    np.add.at(shares, (student, truth), 1 / work[student])
    actions = actions_of(world, student, sequences, rng)
    groups = Labels(rng.permutation(world.students).astype(np.int32) % 2, ("A", "B"))
    dataset = Dataset("Simulated class", actions, Students(groupings=(Grouping("group", groups),)), simulated=True)
    return SimulatedClass(world, dataset, tactics, truth, shares).rescored(world, seed)


def _is_usual(world: World) -> bool:
    return world.tactics == "usual" and world.types == 2


def _tactics(world: World, rng: np.random.Generator) -> tuple[HMM, ...]:
    if world.tactics == "drawn" or world.types != 2:
        return planted.drawn(world.drawn_tactics, 2 * world.types, world.drawn_length, rng)
    return NAMED_TACTICS[world.tactics]()


def _classes(world: World) -> np.ndarray:
    return np.arange(world.students, dtype=np.int32) % world.classes


def _problems_and_steps(world: World, student: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per sequence. Every student meets them in the same order."""
    place = np.arange(len(student)) - np.searchsorted(student, student)
    return place // world.steps % PROBLEMS, place % world.steps


def actions_of(world: World, student: np.ndarray, sequences: Ragged, rng: np.random.Generator) -> Actions:
    """From each sequence's student and symbols."""
    problem, step = _problems_and_steps(world, student)
    symbols = sequences.values
    seconds = np.where(
        symbols % 2, 6 + rng.lognormal(2.2, 0.65, len(symbols)), 0.4 + 5.4 * rng.beta(2, 3, len(symbols))
    )
    others = [letter for letter in ascii_lowercase if letter not in "ah"]
    types = [ATTEMPT, HINT, *(ActionType(f"tool {letter}", letter) for letter in others)][: world.types]

    def per_action(values: np.ndarray) -> np.ndarray:
        return np.repeat(values, sequences.lengths).astype(np.int32)

    return Actions(
        students=tuple(f"sim-{number + 1:0{len(str(world.students))}}" for number in range(world.students)),
        types=tuple(types),
        student=per_action(student),
        type=symbols // 2,
        row=np.arange(2, len(symbols) + 2, dtype=np.int32),
        duration=seconds.round(1),
        problem=Labels(per_action(problem), tuple(f"Problem {number + 1}" for number in range(PROBLEMS))),
        visit=per_action(np.cumsum(step == 0) - 1),
        step=Labels(per_action(step), tuple(f"Step {number + 1}" for number in range(world.steps))),
    )


def _outcome(world: World, actions: Actions, shares: np.ndarray, rng: np.random.Generator) -> Outcome:
    def noise(size: int = world.students) -> np.ndarray:
        return rng.normal(size=size)

    def mixed(signal: np.ndarray) -> np.ndarray:
        return np.sqrt(world.r2) * (signal - signal.mean()) / (signal.std() or 1) + np.sqrt(1 - world.r2) * noise()

    effects = [1, -1, -1.5, 0.5] if _is_usual(world) else [1, -1]
    work = np.bincount(actions.student)
    if world.driver == "ability":
        # Able students work differently, everyone learns the same, and both tests are noisy.
        ability = mixed(shares @ np.resize(effects, shares.shape[1]))
        pre, post = 40 + 10 * ability + 6 * noise(), 60 + 10 * ability + 6 * noise()
    else:
        signal = {
            "tactics": shares @ np.resize(effects, shares.shape[1]),
            "hints": -np.bincount(actions.student, actions.type == 1) / work,
            "work": np.log(work),
        }[world.driver]
        pre = 40 + 8 * noise()
        post = pre + 20 + 8 * (mixed(signal) + world.class_effect * noise(world.classes)[_classes(world)])
    pre, post = pre.round(1), post.round(1)
    return Outcome("gain", "gain", post - pre, pre, post, tests=("pre", "post"))
