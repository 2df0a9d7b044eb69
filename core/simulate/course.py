"""A simulated twelve-week course, whose tactics and kinds of student are known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from core.simulate.students import FIRST_DAY, as_dates, write_files
from core.simulate.tactics import draw

WEEKS = 12
ACTIONS = ("Course page", "Video", "Reading", "Quiz", "Quiz feedback", "Assignment", "Forum", "Grades")
# Each tactic goes round these actions, mostly in this order.
ROUNDS = ((1, 1, 2), (3, 4), (5, 5, 2, 6), (0, 7, 0, 6))
STUDYING = (0.38, 0.3, 0.2, 0.12)
# Per kind of student: sessions in all, their mix of tactics, how they grow from week to week, and the points they gain.
KINDS = ((60, STUDYING, 0.0, 8), (60, STUDYING, 0.28, 0), (24, (0.15, 0.15, 0.3, 0.4), 0.0, -9))


@dataclass(frozen=True, eq=False)
class SimulatedCourse:
    log: pl.DataFrame
    scores: pl.DataFrame
    kinds: np.ndarray  # per student of the log

    def write(self, folder: Path) -> tuple[Path, Path]:
        return write_files(folder, self.log, self.scores, "simulated-course")


def course_example() -> SimulatedCourse:
    return simulate_course(seed=2026)


def simulate_course(students: int = 150, kinds: int = len(KINDS), seed: int = 0, absent: int = 6) -> SimulatedCourse:
    """The first two kinds differ only in when they work. So many `absent` students have a grade and no log."""
    rng = np.random.default_rng([seed, 4])
    kind = rng.permutation(students) % kinds
    amounts, mixes, growth, points = (np.array(each)[kind] for each in zip(*KINDS, strict=True))
    mixes = np.array([rng.dirichlet(40 * mix) for mix in mixes])
    student = np.repeat(np.arange(students), 1 + rng.poisson(amounts * rng.lognormal(0, 0.25, students)))
    weekly = np.exp(growth[:, None] * np.arange(WEEKS))
    week = draw((weekly / weekly.sum(axis=1, keepdims=True))[student], rng)
    # Assignments take more of everyone's time as the course goes on.
    leaning = mixes[student] * np.exp(np.outer(week / WEEKS - 0.5, [0, 0, 1, 0]))
    tactic = draw(leaning / leaning.sum(axis=1, keepdims=True), rng)
    began = FIRST_DAY + 86_400 * (7 * week + rng.integers(7, size=len(week))) + rng.uniform(8, 22, len(week)) * 3600

    lengths = 3 + rng.poisson(5, len(student))
    session = np.repeat(np.arange(len(student)), lengths)
    first = (lengths.cumsum() - lengths)[session]
    rounds = np.array([np.resize(each, 12) for each in ROUNDS])
    steps = (rng.random(len(session)) < 0.85).cumsum()
    action = rounds[tactic[session], (steps - steps[first]) % 12]
    action = np.where(rng.random(len(action)) < 0.12, rng.integers(len(ACTIONS), size=len(action)), action)
    passed = rng.lognormal(3.4, 0.8, len(action)).clip(1, 600).cumsum()
    ids = pl.Series([f"sim-{number + 1:0{len(str(students + absent))}}" for number in range(students + absent)])
    log = pl.DataFrame(
        {
            "student": ids.gather(student[session]),
            "time": as_dates((began[session] + passed - passed[first]).round()).str.head(19),
            "action": pl.Series(ACTIONS).gather(action),
        }
    )
    grades = np.append(62 + points + 40 * (mixes[:, 1] - 0.25), np.full(absent, 35)) + rng.normal(0, 8, len(ids))
    scores = pl.DataFrame(
        {"student": ids, "grade": grades.clip(0, 100).round(), "programme": rng.choice(["arts", "science"], len(ids))}
    )
    label = pl.lit("yes").alias("simulated")
    return SimulatedCourse(log.sort("time", "student").with_columns(label), scores.with_columns(label), kind)
