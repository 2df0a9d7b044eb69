"""`apply` and `ask` on a log that holds its own pre- and post-test."""

import numpy as np
import polars as pl
import pytest

from core.study.file import open_study, save
from core.study.share import tactics_only, with_coded_students
from tests.support import QUICK_OPTIONS, run, summary

ITEMS = 10


@pytest.fixture
def log(two_classes):
    practice, rng = two_classes[0].with_columns(unit=pl.lit("Angles"), correct=0), np.random.default_rng(0)
    answers = [
        (student, f"Item {item}", "answer", "attempt", 5.0, "yes", unit, int(rng.random() < chance))
        for student in two_classes[1]["student"]
        for unit, chance in (("Entry", 0.3), ("Exit", 0.7))
        for item in range(ITEMS)
    ]
    whole = pl.concat([practice, pl.DataFrame(answers, practice.schema, orient="row")])
    whole.write_csv("log.csv")
    tests = "--unit", "Entry=pre", "--unit", "Exit=post", "--score-tests"
    run("analyze", "log.csv", *tests, *QUICK_OPTIONS, "--no-evidence", "--no-report", "--out", "first")
    return whole


@pytest.mark.parametrize("share", [lambda study: study, tactics_only, with_coded_students])
def test_the_tests_inside_a_log_are_scored_as_the_study_scored_them(log, share, capsys):
    save(share(open_study("first/study.tacticlens")), "shared.tacticlens")
    run("apply", "shared.tacticlens", "log.csv", "--out", "second")
    first, second = (pl.read_csv(f"{folder}/students.csv") for folder in ("first", "second"))
    assert first["outcome"].null_count() == 0
    assert second.equals(first)
    assert "The predictions account for" in capsys.readouterr().out


def test_a_class_that_has_not_taken_its_post_test_is_still_predicted(log):
    log.filter(pl.col("unit") != "Exit").write_csv("next.csv")
    run("apply", "first/study.tacticlens", "next.csv", "--out", "second")
    first, second = (pl.read_csv(f"{folder}/students.csv") for folder in ("first", "second"))
    assert second["outcome"].is_null().all()
    assert second["predicted"].equals(first["predicted"])


def test_a_file_of_scores_takes_the_place_of_the_tests(log, two_classes):
    scores = two_classes[1]["student", "pre", "post"]
    scores.write_csv("scores.csv")
    run("apply", "first/study.tacticlens", "log.csv", "--scores", "scores.csv", "--out", "second")
    np.testing.assert_allclose(pl.read_csv("second/students.csv")["outcome"], scores["post"] - scores["pre"])


@pytest.mark.parametrize(("column", "outcome"), [("condition", "gain"), ("grade", "grade")])
def test_a_file_that_is_added_replaces_the_tests_only_with_an_outcome_of_its_own(log, two_classes, column, outcome):
    two_classes[1].select("student", **{column: "passed"}).write_csv("more.csv")
    run("ask", "first/study.tacticlens", "--scores", "more.csv", "--no-report", "--out", "second")
    assert summary("second")["outcome"] == outcome
