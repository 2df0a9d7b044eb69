"""Who is whose classmate."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from core.analysis.run import analyze
from core.answers.groups import compare_groups
from core.answers.variables import Factor
from core.data.actions import Labels
from core.data.students import Students
from core.simulate.students import World, simulate
from tests.support import QUICK, leading

SCHOOLS = "cnt,schoolid,student,action\nNOR,1,a,hint\nNOR,1,b,hint\nNOR,2,c,hint\nSWE,1,d,hint\nSWE,1,e,hint\n"


def classmates(dataset):
    """The students of each class, with their ids run together."""
    together = {}
    for student, name in zip(dataset.actions.students, dataset.students.classes.texts, strict=True):
        together[name] = together.get(name, "") + student[-1]
    return sorted(together.values())


@pytest.mark.parametrize("scores", [None, "student,group\n1,a\n2,b\n3,a\n"])
def test_the_class_is_kept_without_scores(scores, read):
    dataset = read("student,action,teacher\n1,hint,X\n2,hint,Y\n3,hint,X\n", scores, {"class": ("teacher",)})
    assert dataset.outcome is None
    assert classmates(dataset) == ["13", "2"]


def test_eight_classes_without_scores_or_an_effect_seldom_differ(read):
    made = simulate(World(students=160, actions=24_000, classes=8, class_effect=2), seed=5)
    log = made.log.join(made.scores["student", "class"], "student", maintain_order="left")
    dataset = read(log.write_csv())
    tactics = leading(analyze(dataset, replace(QUICK, evidence=False)))
    unaware = leading(replace(tactics.search, dataset=replace(dataset, students=Students())))
    rng, class_of = np.random.default_rng(0), made.dataset.students.classes.codes
    # Whole classes get a condition, which does nothing.
    conditions = [Factor("condition", Labels(rng.permutation(8)[class_of] % 2, ("A", "B"))) for _ in range(100)]

    def false_differences(of):
        return np.mean([compare_groups(of, [condition]).p <= 0.05 for condition in conditions])

    assert false_differences(tactics) <= 0.08
    assert false_differences(unaware) > 0.4


@pytest.mark.parametrize("key", [("student",), ("cnt", "schoolid", "student")])
def test_schools_that_share_a_number_across_countries_are_apart(key, read):
    dataset = read(SCHOOLS, roles={"student": key, "class": ("schoolid",)})
    assert classmates(dataset) == ["ab", "c", "de"]
    assert "told apart by cnt, schoolid" in str(dataset.check.notes[-1])


def test_the_country_may_be_in_the_scores_and_the_school_in_the_log(read):
    table = pl.read_csv(SCHOOLS.encode())
    scores = table.select("student", country="cnt", score=pl.int_range(5))
    dataset = read(table.drop("cnt").write_csv(), scores.write_csv(), {"class": ("schoolid",)})
    assert classmates(dataset) == ["ab", "c", "de"]


def test_classes_of_one_name_in_two_schools_are_apart_unless_the_user_says_otherwise(read):
    log = "school,class,student,action\nA,5B,a,hint\nA,5B,b,hint\nB,5B,c,hint\nB,6A,d,hint\n"
    assert classmates(read(log)) == ["ab", "c", "d"]
    assert classmates(read(log, unique_classes=True)) == ["abc", "d"]


def test_an_online_class_is_not_split_by_where_its_students_live(read):
    log = "country,class,student,action\nNOR,A,a,hint\nSWE,A,b,hint\nNOR,B,c,hint\n"
    assert classmates(read(log)) == ["ab", "c"]


def test_classes_that_lie_in_one_school_each_keep_their_names(read):
    dataset = read("school,class,student,action\nA,5A,a,hint\nB,5B,b,hint\n")
    assert (dataset.students.classes.names, dataset.check.notes) == (("5A", "5B"), ())


TWO_EACH = "student,action\n" + "".join(f"{student},hint\n" for student in "abcd")


@pytest.mark.parametrize("column", ["Teacher", "instructor_id", "Course section", "School name", "Period"])
def test_teachers_sections_and_schools_are_classes_unasked(column, read):
    dataset = read(TWO_EACH, f"student,score,{column}\na,1,X\nb,2,Y\nc,3,X\nd,5,Y\n")
    assert classmates(dataset) == ["ac", "bd"]
    assert dataset.students.class_columns == (column,)


def test_sections_are_numbered_within_teachers(read):
    scores = "student,score,school,teacher,section\na,1,S,X,1\nb,2,S,Y,1\nc,3,S,X,1\nd,5,S,X,2\n"
    assert classmates(read(TWO_EACH, scores)) == ["ac", "b", "d"]


def test_a_section_of_the_textbook_is_no_class(read):
    dataset = read("student,action,section\na,hint,1\na,hint,2\nb,hint,1\nb,hint,2\nb,hint,2\n")
    assert dataset.students.classes is None
    assert "no-class" in [note.kind for note in dataset.check.notes]


def test_conditions_are_kept_whichever_group_is_chosen(read):
    scores = "student,score,gender,Treatment arm\na,1,f,X\nb,2,m,Y\nc,3,m,X\nd,5,f,Y\n"
    students = read(TWO_EACH, scores, {"group": ("gender",)}).students
    assert [(each.name, each.groups.texts) for each in students.conditions] == [("Treatment arm", list("XYXY"))]


@pytest.mark.parametrize(
    ("unit", "is_test"),
    [
        ("Final exam", True),
        ("Quiz: End-of-course test", True),
        ("Exam", True),
        ("Challenge 3", True),
        ("Final exam review", False),
        ("Final project", False),
        ("Challenge 2", False),
    ],
)
def test_a_unit_that_looks_like_the_outcome_is_a_test(unit, is_test, read):
    log = f"student,action,unit\na,hint,Fractions\nb,hint,Fractions\na,attempt,{unit}\n"
    dataset = read(log, "student,Challenge 3 (Real)\na,1\nb,2\n")
    assert len(dataset.actions) == 3 - is_test


def test_a_school_in_the_key_is_still_the_class(read):
    assert classmates(read(SCHOOLS, None, {"student": ("cnt", "schoolid", "student")})) == ["ab", "c", "de"]
