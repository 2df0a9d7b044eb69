"""Masking and coding change what things are called, and never a figure."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from core.analysis.run import analyze
from core.answers.groups import compare_groups
from core.answers.variables import asked_factors
from core.explore.calendar import DAY, TimeScale
from core.jobs import Job
from core.reading.again import read_again
from core.simulate.students import FIRST_DAY
from core.simulate.tutor import Tutor, simulate_tutor
from core.study.masking import masked_analysis
from core.study.model import Analysis, Study
from core.study.share import with_coded_students
from core.tactics.questions import Questions
from tests.support import QUICK, reopened


@pytest.fixture(scope="module")
def made():
    return simulate_tutor(Tutor(20, skills=8, turns=40, condition=3), seed=2)


def contrasts(analysis):
    tactics = analysis.tactics()
    return [each.result.g for each in compare_groups(tactics, asked_factors(tactics)).compared.contrasts]


def coded(study):
    return with_coded_students(study).analysis


@pytest.mark.parametrize("shown", [masked_analysis, coded])
@pytest.mark.parametrize("control", ["control", "controlled by Zelda"])
def test_the_reference_stays_whatever_its_name_becomes(shown, control, made, read):
    scores = made.scores.with_columns(pl.col("condition").replace({"prompted": "active", "control": control}))
    ids = {old: f"{arm}_{old[-2:]}" for old, arm in scores.select("student", "condition").rows()}
    ids["sim-01"] = "Zelda Controlled"
    log, scores = (each.with_columns(pl.col("student").replace(ids)).write_csv() for each in (made.log, scores))
    study = Study.of(analyze(read(log, scores), QUICK))
    assert min(map(abs, contrasts(study.analysis))) > 0.1
    assert contrasts(shown(study)) == pytest.approx(contrasts(study.analysis))


@pytest.fixture
def study(made, read):
    """With a covariate to compare by, a student number, and a clock that was once not set."""
    place = pl.int_range(pl.len())
    scores = made.scores.with_columns(age=11 + place % 5, height=150 + place % 7, number=88_100 + 13 * place)
    log = made.log.with_columns(time=pl.when(place == 0).then(pl.lit("1970-01-01 00:00:09.000")).otherwise("time"))
    dataset = read(log.write_csv(), scores.write_csv(), {"covariate": ("age",), "extra": ("height", "number")})
    study = Study.of(analyze(dataset, QUICK))
    questions = Questions(factors=("age",), time=TimeScale("day", FIRST_DAY - 3.0 * DAY))
    return study.with_analysis(replace(study.analysis, questions=questions))


def test_a_coded_copy_keeps_the_days_but_not_their_dates(study, tmp_path):
    copy = reopened(with_coded_students(study), tmp_path).analysis
    ours, theirs = study.analysis.tactics().calendar, copy.tactics().calendar
    np.testing.assert_array_equal(np.sort(theirs.time), np.sort(ours.time))
    assert theirs.start_date is None
    assert np.nanmax(np.abs(copy.dataset.actions.clock)) < 30 * DAY


def test_a_coded_copy_keeps_its_questions_and_measures_but_no_student_numbers(study):
    assert contrasts(coded(study)) == pytest.approx(contrasts(study.analysis))
    assert [each.name for each in coded(study).dataset.students.measures] == ["height"]


def test_a_coded_copy_keeps_its_times_and_measures_when_a_student_is_left_out_and_let_back(study):
    dataset = before = coded(study).dataset
    for excluded in (("S03",), ()):
        dataset = read_again(dataset, lambda recipe, shelf, ids=excluded: replace(recipe, excluded=ids), Job())
    np.testing.assert_array_equal(dataset.actions.clock, before.actions.clock)
    np.testing.assert_array_equal(dataset.students.measures[0].values, before.students.measures[0].values)


def test_a_group_that_only_ignored_rows_have_is_coded_too(read):
    rows = [("view", "intro")] * 3 + [("hint", "easy"), ("attempt", "hard")]
    log = "student,action,phase\n" + "".join(f"s{n},{action},{phase}\n" for n in range(6) for action, phase in rows)
    dataset = read(log, roles={"group": ("phase",)}, meanings=(("view", "ignore"),))
    copy = coded(Study((Analysis(dataset=dataset),))).dataset
    assert (copy.students.groupings[0].groups.names, copy.actions.columns[0].labels.names) == (
        ("Value 3",),
        ("Value 1", "Value 2"),
    )
