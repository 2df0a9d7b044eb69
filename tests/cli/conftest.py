import polars as pl
import pytest

from core.simulate.students import World, simulate


@pytest.fixture(autouse=True)
def in_own_folder(own_folders):
    """Every test here runs commands."""


@pytest.fixture(scope="session")
def two_classes():
    """The log and the scores of 24 students, with more columns than any one question needs."""
    made, place = simulate(World(students=24, actions=3000, classes=2, r2=0.8), seed=2), pl.int_range(pl.len())
    scores = made.scores.rename({"class": "room", "group": "wing"}).drop("simulated")
    return made.log, scores.with_columns(
        exam=(pl.col("post") / 7 + place % 3).round(1),
        passed=pl.when(pl.col("post") > pl.col("post").median()).then(pl.lit("pass")).otherwise(pl.lit("fail")),
        age=11 + place % 5,
    )


@pytest.fixture
def scores(two_classes, own_folders):
    """Writes log.csv and scores.csv, and gives the scores."""
    two_classes[0].write_csv("log.csv")
    two_classes[1].write_csv("scores.csv")
    return two_classes[1]
