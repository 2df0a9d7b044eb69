"""Several files of scores: side by side, one below the other, or both."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.recipe import Filter, Recipe, source_of
from core.errors import InputError
from core.reading.load import load

LOG = "student,action\n01,hint\n02,hint\n03,hint\n04,hint\n"
NAN = np.nan


@pytest.fixture
def joined(write):
    def loaded(*files, roles=None, **choices):
        scores = tuple(source_of(write(content, f"scores {number}.csv")) for number, content in enumerate(files, 1))
        return load(replace(Recipe.of(write(LOG)).with_roles(roles or {}), scores=scores, **choices))

    return loaded


def listed(dataset):
    return {each.reason.kind: each.ids for each in dataset.check.lists}


@pytest.mark.parametrize(
    ("files", "gains"),
    [
        (["student,pre\n01,1\n02,2\n03,3\n", "ID;Post\n03;4,5\n01;3\n04;9\n"], [2, NAN, 1.5, NAN]),
        (["student,pre,post\n01,1,2\n02,1,3\n", "Post,Student,PRE\n9,04,1\n"], [1, 2, NAN, 8]),
        (["student,pre,post\n01,1,2\n02,1,\n", "student,pre,post\n01,1.0,2\n02,1,5\n"], [1, 4, NAN, NAN]),
        (["student,pre\n01,1\n", "student,pre\n02,2\n", "user,post\n01,5\n02,5\n"], [4, 3, NAN, NAN]),
    ],
    ids=["side by side", "stacked", "a make-up test", "both"],
)
def test_files_are_joined_by_student_in_any_order(files, gains, joined):
    for order in (files, files[::-1]):
        np.testing.assert_array_equal(joined(*order).outcome.values, gains)


def test_only_those_in_no_file_are_listed_as_unscored(joined):
    dataset = joined("student,pre\n01,1\n02,2\n99,0\n", "student,post\n01,2\n03,3\n99,0\n")
    assert listed(dataset) == {"unscored": ("04",), "unlogged": ("99",), "no-score": ("02", "03")}
    assert str(dataset.check.notes[1]) == "File 2 of the scores (post) matches 2 of the log’s 4 students."


def test_files_that_disagree_are_refused(joined):
    with pytest.raises(InputError, match=r"Student 01 .* “score” in scores 1\.csv and scores 2\.csv"):
        joined("student,score\n01,1\n", "student,score\n01,2\n")


def test_a_file_about_other_students_is_named(joined):
    with pytest.raises(InputError, match=r"No student in scores 2\.csv"):
        joined("student,score\n01,1\n", "student,group\nAda,a\n")


def test_words_are_matched_across_stacked_files(joined):
    dataset = joined("student,result,group\n01,Pass,Control\n02,Pass,A\n", "student,result,group\n03,fail,control\n")
    np.testing.assert_array_equal(dataset.outcome.values, [1, 1, 0, NAN])
    assert dataset.students.groupings[0].groups.texts == ["Control", "A", "Control", ""]


def test_a_filter_may_be_on_any_of_the_files(joined):
    files = "student,score\n01,1\n02,2\n03,3\n", "student,consent\n01,yes\n02,no\n", "student,consent\n03,yes\n"
    assert joined(*files, filters=(Filter("consent", ("yes",)),)).actions.students == ("01", "03")


def test_several_outcomes_can_come_from_several_files(joined):
    dataset = joined("student,exam\n01,1\n", "student,essay\n01,7\n", roles={"outcome": ("essay", "exam")})
    assert [(each.name, each.values[0]) for each in dataset.students.outcomes] == [("essay", 7), ("exam", 1)]
