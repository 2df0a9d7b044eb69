"""Studies of simulated students that version 1.1.0 saved. SAMPLE has two analyses, one with an adopted collection."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from core.answers.own import own_of
from core.answers.strategy_names import strategy_labels
from core.answers.variables import asked_factors
from core.answers.verdict import verdict_of
from core.jobs import Job
from core.reading.again import own_tables, read_again
from core.reading.codebook import chosen_labels
from core.reading.pointing import with_log
from core.study.file import open_study
from core.study.share import with_coded_students
from tests.support import reopened, run, summary

SAMPLE = Path(__file__).with_name("format-2.tacticlens")
FOLDER = Path(__file__).with_name("format_2")
SHOWN = json.loads(SAMPLE.with_suffix(".json").read_text(encoding="utf-8"))

pytestmark = pytest.mark.usefixtures("own_folders")


def test_it_opens_whole():
    for analysis, shown in zip(open_study(SAMPLE).analyses, SHOWN, strict=True):
        tactics = analysis.tactics()
        assert (analysis.title, analysis.stale, tactics[0].name) == (shown["title"], False, shown["name"])
        assert "".join(map(str, tactics.partition.of_sequence)) == shown["tactics"]
        np.testing.assert_allclose(tactics.predicted, shown["predicted"])
        assert (verdict_of(analysis.search).key, analysis.search.evidence.chance.p) == (shown["verdict"], shown["p"])


def test_it_can_be_asked_about_a_column_that_it_holds():
    run("ask", SAMPLE, "--column", "outcome=exam", "--no-report", "--out", "asked")
    assert summary("asked")["outcome"] == "exam"
    assert pl.read_csv("asked/students.csv")["predicted"].null_count() == 0


def earlier(name):
    """A study with questions, and what version 1.1.0 showed of it."""
    return open_study(FOLDER / f"{name}.tacticlens"), json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", ["course", "tutor"])
def test_partitions_predictions_and_own_tactics_are_as_they_were(name, saved_again, tmp_path):
    study, shown = earlier(name)
    tactics = (reopened(study, tmp_path) if saved_again else study).analysis.tactics()
    assert "".join(map(str, tactics.partition.of_sequence)) == shown["tactics"]
    np.testing.assert_allclose(tactics.predicted, shown["predicted"], 1e-9)
    np.testing.assert_allclose(tactics.rates[:, len(tactics) :].T, list(shown["own"].values()))


@pytest.mark.parametrize("name", ["course", "tutor"])
def test_files_are_still_read_by_the_rules_of_that_version(name):
    study, shown = earlier(name)
    dataset = study.analysis.dataset
    assert read_again(dataset, lambda recipe, shelf: recipe, Job()).actions is dataset.actions
    run("apply", FOLDER / f"{name}.tacticlens", FOLDER / f"{name}.csv", "--out", "applied")
    np.testing.assert_allclose(pl.read_csv("applied/students.csv")["predicted"], shown["applied"], 1e-9)


def test_letters_and_english_words_become_identities():
    analysis = earlier("course")[0].analysis
    assert [part.labels for part in analysis.questions.own[0].pattern] == [("Grades", "Quiz feedback"), (), ("Quiz",)]
    assert "“Other”" in own_of(analysis.tactics()).table.note
    assert asked_factors(analysis.tactics())[0].is_of_strategies
    assert chosen_labels(analysis.dataset.recipe) == {"grades", "quiz feedback"}


def test_the_names_of_strategies_stay_with_their_students(tmp_path):
    study, shown = earlier("course")
    assert strategy_labels(reopened(study, tmp_path).analysis.tactics()).texts == shown["strategies"]
    assert "A. Ants" in shown["strategies"]

    def sequences_and_strategy(study):
        tactics = study.analysis.tactics()
        return sorted(zip(tactics.sequences.per_student.tolist(), strategy_labels(tactics).texts, strict=True))

    assert sequences_and_strategy(with_coded_students(study)) == sequences_and_strategy(study)


def test_a_tactic_that_timed_the_wait_before_a_hint_is_called_that():
    assert [each.name for each in earlier("tutor")[0].analysis.questions.own] == ["Thinking before a hint"]


def test_another_log_is_read_by_todays_rules():
    recipe, shelf = own_tables(earlier("tutor")[0].analysis.dataset)
    shutil.copy(FOLDER / "tutor.csv", "next.csv")
    assert with_log(recipe, shelf, [FOLDER / "tutor.csv"]).earlier_rules
    assert not with_log(recipe, shelf, [Path("next.csv")]).earlier_rules
