import numpy as np
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import ATTEMPT, HINT, Actions, Labels, Outcome
from core.data.dataset import Dataset
from core.search.model import SearchSettings
from core.simulate.students import World, simulate


@pytest.fixture(scope="session")
def small_class():
    return simulate(World(students=24, actions=12_000, r2=0.8), seed=1)


@pytest.fixture(scope="session")
def small_analysis(small_class):
    return analyze(small_class.dataset, Settings())


@pytest.fixture(scope="session")
def published_analysis(small_class):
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
        outcome = None if gains is None else Outcome("gain", "column", np.asarray(gains, float))
        return Dataset("Made up", actions, outcome, simulated=True)

    return make
