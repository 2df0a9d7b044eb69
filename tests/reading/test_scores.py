"""Scores, outcomes and the matching of students."""

import numpy as np
import pytest

from core.data.recipe import ReadingQuestion
from core.errors import InputError
from core.reading.load import load

LOG = "student,action\n01,hint\n02,hint\n03,hint\n"
TESTS = "id,Pre-test,Post-test,age,track\n01,10,15,12,a\n02,20,20,13,b\n03,0,5,,c\n"
NAN = np.nan


def column(*cells, separator=";"):
    return f"student{separator}score\n" + "".join(f'0{at}{separator}"{cell}"\n' for at, cell in enumerate(cells, 1))


def listed(dataset):
    return {each.reason.kind: each.ids for each in dataset.check.lists}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,5", "0.75", "−1"], [0.5, 0.75, -1]),
        (["1.234,5", "2.000", "3"], [1234.5, 2000, 3]),
        (["1,234.5", "2,000", "3e2"], [1234.5, 2000, 300]),
        (["1,250", "2,500", "3"], [1.25, 2.5, 3]),
        (["1 234 567", "1'234", "１２"], [1234567, 1234, 12]),
        (["75%", "62,5 %", "80"], [75, 62.5, 80]),
        (["75%", "0.5", "1"], [0.75, 0.5, 1]),
        (["0", "absent", "#DIV/0!"], [0, NAN, NAN]),
        (["0", "-", "-999"], [0, NAN, NAN]),
        (["-80", "120", "-99"], [-80, 120, -99]),
        (["Pass", "fail", "pass"], [1, 0, 1]),
        (["passed", "not passed", "."], [1, 0, NAN]),
        (["TRUE", "TRUE", "FALSE"], [1, 1, 0]),
        (["complete", "incomplete", ""], [1, 0, NAN]),
    ],
)
def test_spellings_of_scores(cells, values, read):
    np.testing.assert_array_equal(read(LOG, column(*cells)).outcome.values, values)


def test_a_mark_that_could_be_either_is_asked(read):
    with pytest.raises(ReadingQuestion, match=r"Row 2 .* “1,250”") as asked:
        read(LOG, column("1,250", "900", "2,500", separator=","))
    assert [load(recipe).outcome.values[0] for recipe in asked.value.answers.values()] == [1250, 1.25]


def test_kinds_of_outcome(read):
    np.testing.assert_array_equal(read(LOG, TESTS).outcome.values, [5, 0, 5])
    normalized = read(LOG, TESTS, outcome="normalized", maximum=20)
    np.testing.assert_array_equal(normalized.outcome.values, [0.5, NAN, 0.25])
    assert [ids for reason, ids in listed(normalized).items() if "ceiling" in reason] == [("02",)]
    post = read(LOG, TESTS, outcome="post").outcome
    assert (post.kind, post.values.tolist(), post.pre.tolist()) == ("post", [15, 20, 5], [10, 20, 0])
    age = read(LOG, TESTS, {"outcome": ("age",)}).outcome
    assert (age.kind, age.name, age.values[1], age.post) == ("column", "age", 13, None)


@pytest.mark.parametrize(
    ("scores", "choices", "cause"),
    [
        (TESTS, {"outcome": "normalized"}, "highest score"),
        (TESTS, {"outcome": "normalized", "maximum": 18}, "20 is above"),
        (column("1", "about 2", "3"), {}, "Row 3 .* “about 2”"),
        (column("A", "B", "C"), {}, "not a number"),
        (column("", "", ""), {}, "No student .* has a value"),
        ("student,pre\n01,1\n", {}, "outcome"),
        ("student,a,b\n01,1,2\n", {}, "outcome"),
        ("student,score\nAda,1\n", {}, "No student in scores.csv is in the log"),
        ("student,pre,post\n01,1,\n01,1,2\n", {}, "Student 01 .* rows 2 and 3"),
        ("student,pre,post\n01,50%,75\n02,25%,50\n", {}, "percent"),
    ],
)
def test_refusals_name_the_cause(scores, choices, cause, read):
    with pytest.raises(InputError, match=cause):
        read(LOG, scores, **choices)


def test_repeated_rows_and_footers_do_no_harm(read):
    dataset = read(LOG, "student,pre,post\n01,1,2\n01,1.0,2\n02,1,4\nMean,see above,3\n,2,2\n")
    np.testing.assert_array_equal(dataset.outcome.values, [1, 3, NAN])
    assert listed(dataset) == {"unscored": ("03",), "unlogged": ("Mean",)}
    assert "no student: 1 row" in str(dataset.check.notes[0])


def test_tests_under_longer_names(read):
    assert read(LOG, "student,Pre-test (maths),posttest\n01,1,4\n").outcome.values[0] == 3
    with pytest.raises(InputError, match="Which column"):
        read(LOG, "student,pre A,pre B,posttest\n01,1,2,4\n")


def test_a_moodle_grade_book(read):
    log = "Time,User full name,Event context,Event name\n14/03/21 09:59:50,Ada King,Quiz,Viewed\n"
    dataset = read(log, "First name,Last name,ID number,Quiz: 1 (Real),Course total (Real)\nAda,King,,-,71.50\n")
    assert dataset.outcome.values.tolist() == [71.5]


def test_covariates(read):
    dataset = read(LOG, TESTS, {"covariate": ("age", "track")})
    covariates = dict(dataset.outcome.covariates)
    assert list(covariates) == ["age", "track: b", "track: c"]
    assert covariates["track: b"].tolist() == [0, 1, 0]
    assert np.isnan(dataset.outcome.values[2])
    assert listed(dataset) == {"no-covariate": ("03",)}


def test_class_and_group_come_from_either_file(read):
    log = "student,action,Class\n01,hint,5B\n01,hint,\n01,hint,5B\n01,hint,5A\n02,hint,5A\n"
    dataset = read(log, "student,condition,passed\n02,Control,no\n01,control,yes\n")
    assert [dataset.students.classes.at(student) for student in range(2)] == ["5B", "5A"]
    assert list(listed(dataset).values()) == [("01",)]
    assert len(dataset.students.groupings[0].groups.names) == 1
    assert dataset.outcome.values.tolist() == [1, 0]


def test_a_table_of_groups_alone_needs_no_outcome(read):
    dataset = read(LOG, "student,group\n01,a\n02,b\n")
    assert (dataset.outcome, dataset.students.groupings[0].groups.codes.tolist()) == (None, [0, 1, -1])


def test_scores_inside_the_log(read):
    dataset = read("student,action,pre,post,score\n1,hint,1,3,0\n1,hint,,,1\n2,hint,2,1,1\n")
    assert dataset.outcome.values.tolist() == [2, -1]


def test_near_matches_are_offered_but_not_assumed(read):
    log = "student,action\n007,hint\nAda,hint\nBo,hint\n08,hint\n008,hint\n100,hint\n"
    scores = "student,score\n7,1\nADA,2\nBo,3\n8,4\n1,5\n"
    dataset = read(log, scores)
    assert dataset.check.scored == 1
    assert listed(dataset)["near"] == ("7 ≈ 007", "ADA ≈ Ada")
    assert read(log, scores, match_near=True).check.scored == 3


def test_only_near_matches_raise_the_question(read):
    with pytest.raises(ReadingQuestion, match="1 ≈ 01") as asked:
        read(LOG, "student,score\n1,1\n2,2\n")
    assert load(*asked.value.answers.values()).check.scored == 2
