import os
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import ATTEMPT, HINT, Actions, Labels
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.data.students import Outcome, Students
from core.reading.load import load
from core.report.sequences import sequence_table
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.course import course_example
from core.simulate.students import World, simulate


@pytest.fixture(scope="session")
def small_class():
    return simulate(World(students=24, actions=12_000, r2=0.8), seed=1)


@pytest.fixture(scope="session")
def small_search(small_class):
    return analyze(small_class.dataset, Settings())


@pytest.fixture(scope="session")
def published_search(small_class):
    return analyze(small_class.dataset, Settings(search=SearchSettings("published", hmms=(2, 5), states=(2, 4))))


@pytest.fixture(scope="session")
def dataset_of():
    """Make a data set from each student's step sequences, spelled in a A h H, and their gains."""

    def make(students, gains=None):
        words = [(student, word) for student, own in enumerate(students) for word in own]
        lengths = [len(word) for _, word in words]
        symbols = np.array(["aAhH".index(letter) for _, word in words for letter in word], np.int16)
        visit = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
        actions = Actions(
            students=tuple(f"s{number}" for number in range(len(students))),
            types=(ATTEMPT, HINT),
            student=np.repeat([student for student, _ in words], lengths).astype(np.int32),
            type=symbols // 2,
            row=np.arange(2, len(symbols) + 2, dtype=np.int32),
            duration=np.where(symbols % 2, 10.0, 2.0),
            problem=Labels(visit, tuple(map(str, range(len(words))))),
            visit=visit,
            step=Labels(np.zeros_like(visit), ("step",)),
        )
        outcomes = () if gains is None else (Outcome("gain", "column", np.asarray(gains, float)),)
        return Dataset("Made up", actions, Students(outcomes), simulated=True)

    return make


@pytest.fixture
def write(tmp_path):
    """write(content, name) saves text or bytes, and returns the path."""

    def save(content, name="log.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(write):
    """read(log, scores, roles, **choices) loads files, each given as a path or as its content."""

    def loaded(log, scores=None, roles=None, **choices):
        log = write(log) if isinstance(log, str | bytes) else log
        scores = write(scores, "scores.csv") if isinstance(scores, str | bytes) else scores
        return load(replace(Recipe.of(log, scores).with_roles(roles or {}), **choices))

    return loaded


@pytest.fixture
def spell():
    """spell(dataset, level) gives each student's sequences."""

    def spelled(dataset, level=None):
        coding = Coding(level, () if dataset.actions.duration is None else (6,))
        found = {}
        for student, _, _, actions in sequence_table(dataset.actions, cut(dataset.actions, coding)).rows():
            found.setdefault(student, []).append(actions)
        return found

    return spelled


@pytest.fixture
def own_folders(tmp_path, monkeypatch):
    """For a test that runs commands: it works in a folder of its own, away from the user's files."""
    monkeypatch.setenv("TACTICLENS_HOME", str(tmp_path / "home"))
    # Blank leaves the compiled kernel where the other tests have it.
    monkeypatch.setenv("NUMBA_CACHE_DIR", os.environ.get("NUMBA_CACHE_DIR", ""))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def weekly_course():
    return course_example()


@pytest.fixture(scope="session")
def course_search_of_weeks(weekly_course, tmp_path_factory):
    dataset = load(Recipe.of(*weekly_course.write(tmp_path_factory.mktemp("weeks"))))
    return analyze(dataset, Settings(Coding("session", ()), SearchSettings(hmms=(4, 4), states=(1, 1))))
