import pytest

from core.analysis.model import Settings
from core.analysis.run import analyze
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
