"""A study stands alone: what it holds reads as its files did."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from core.data.actions import by_first_use
from core.data.recipe import Filter, Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.again import read_again
from core.reading.load import load
from core.simulate.students import World, simulate
from core.study.model import Analysis, Study
from core.study.share import with_coded_students
from tests.support import plain, reopened

CASES = Path(__file__).parent / "cases"
LISTED = json.loads((CASES / "cases.json").read_text(encoding="utf-8"))
READABLE = [case for case in LISTED if "refused_with" not in case or case["file"] == "plain-minutes.csv"]
FILES = sorted({(case["log"], case["file"]) if "log" in case else (case["file"], "scores.csv") for case in READABLE})


def renamed_labels(recipe):
    (first, _), (second, _), *others = recipe.meanings
    return replace(recipe, meanings=((first, "mine"), (second, "ignore"), *others))


CHANGES = {
    "nothing": lambda recipe: recipe,
    "labels": renamed_labels,
    "a filter": lambda recipe: replace(recipe, filters=(Filter(recipe.role("student")[0], ("7",), keep=False),)),
    "an exclusion": lambda recipe: replace(recipe, excluded=("007",)),
    "roles": lambda recipe: recipe.with_roles({"problem": recipe.role("step"), "step": (), "view": ()}),
    "a group from the log": lambda recipe: recipe.with_roles({"group": recipe.role("problem")[-1:]}),
    "the clock alone": lambda recipe: recipe.with_roles({"duration": ()}),
    "the outcome": lambda recipe: replace(recipe, outcome="post"),
}


def held(dataset, folder):
    """As a co-author would open it."""
    return reopened(Study((Analysis(dataset=dataset),)), folder).analysis.dataset


def again(dataset, change=lambda recipe: recipe):
    return read_again(dataset, lambda recipe, shelf: change(recipe), Job())


def contents(dataset):
    """The actions and students, in a form that does not depend on how visits, sessions and labels are numbered."""
    actions, students = dataset.actions, dataset.students
    runs = [None if each is None else by_first_use(each).tolist() for each in (actions.visit, actions.session)]
    labels = actions.problem, actions.step, students.classes, *(each.groups for each in students.groupings)
    rest = plain(actions, without=["visit", "session", "problem", "step", "clock"]), plain(students.outcomes)
    return runs, [each and each.texts for each in labels], [each.name for each in students.groupings], rest


@pytest.mark.parametrize("names", FILES, ids=" with ".join)
def test_held_tables_read_as_the_files_do(names, tmp_path):
    paths = [Path(shutil.copy(CASES / name, tmp_path)) for name in names]
    first = load(Recipe.of(*paths))
    expected = {name: load(change(first.recipe)) for name, change in CHANGES.items()}
    for path in paths:
        path.unlink()
    opened = held(first, tmp_path)
    for name, change in CHANGES.items():
        changed = again(opened, change)
        assert plain(changed, without=["tables"]) == plain(expected[name], without=["tables"]), name
    # What a change stops using is still held.
    narrowed = again(opened, lambda recipe: CHANGES["roles"](CHANGES["an exclusion"](recipe)))
    assert plain(again(narrowed, lambda _: first.recipe), without=["tables"]) == plain(first, without=["tables"])


def test_a_study_holds_the_columns_in_use_and_those_ticked(read, tmp_path):
    log, scores = "student,action,typed,arm\n1,hint,secret,a\n", "student,score,Name,age\n1,2,Ada,12\n"
    dataset = read(log, scores, {"extra": ("arm", "age")})
    assert [table.held_columns for table in dataset.tables] == [
        ("student", "action", "arm"),
        ("student", "score", "age"),
    ]
    (tmp_path / "log.csv").unlink()
    with pytest.raises(InputError, match=r"does not hold the column “typed”.*student, action, arm"):
        again(dataset, lambda recipe: recipe.with_roles({"step": ("typed",)}))


def test_files_that_changed_since_do_not_change_a_study(read, write):
    dataset = read("student,action\n1,hint\n2,hint\n", "student,score\n1,2\n2,3\n")
    write("student,action\n1,attempt\n")
    write("student,score\n1,9\n", "scores.csv")
    assert again(dataset).actions is dataset.actions
    assert again(dataset).outcome.values.tolist() == [2, 3]


@pytest.mark.parametrize("names", FILES, ids=" with ".join)
@pytest.mark.parametrize("kind", ["without tables", "coded"])
def test_a_stand_in_reads_back_as_the_data_it_was_made_from(names, kind, tmp_path):
    paths = [Path(shutil.copy(CASES / name, tmp_path)) for name in names]
    dataset = replace(load(Recipe.of(*paths)), tables=())
    paths[0].unlink()
    if kind == "coded":
        dataset = with_coded_students(Study((Analysis(dataset=dataset),))).analysis.dataset
    read_back = again(dataset)
    assert read_back.recipe.log.stand_in
    assert contents(read_back) == contents(dataset)


@pytest.mark.parametrize(
    ("roles", "choices"),
    [
        ({}, {"outcome": "normalized", "maximum": 120.0}),
        ({"covariate": ("age", "track")}, {"outcome": "post"}),
        ({"outcome": ("passed", "age"), "group": ("track", "group")}, {}),
        ({"outcome": ("post",)}, {}),
        ({"outcome": ("age",), "covariate": ("pre",)}, {}),
        ({"outcome": ("age",), "group": ("track",), "class": ("track",)}, {}),
        ({"class": ("track",), "group": ("class",)}, {}),
        ({"pre": ()}, {}),
        ({"student": ("simulated", "student"), "score-student": ("simulated", "student")}, {}),
        ({}, {"meanings": (("hint", "Pre-test"), ("attempt", "Try"))}),
    ],
)
def test_a_stand_in_keeps_every_kind_of_variable(roles, choices, read, tmp_path):
    made, place = simulate(World(students=12, actions=400, classes=2)), pl.int_range(pl.len())
    scores = made.scores.with_columns(
        age=pl.when(place > 0).then(11.125 + place % 3),
        track=pl.format("track {}", place % 3),
        passed=pl.when(place % 4 > 0).then(pl.lit("pass")).otherwise(pl.lit("fail")),
    )
    dataset = replace(read(made.log.write_csv(), scores.write_csv(), roles, **choices), tables=())
    (tmp_path / "log.csv").unlink()
    read_back = again(dataset)
    assert contents(read_back) == contents(dataset) == contents(again(held(read_back, tmp_path)))
    assert read_back.simulated


def test_a_column_that_is_both_outcome_and_group_stays_both_in_a_coded_copy(read):
    dataset = read(
        "student,action\n1,hint\n2,hint\n",
        "student,passed\n1,yes\n2,no\n",
        {"outcome": ("passed",), "group": ("passed",)},
    )
    students = again(with_coded_students(Study((Analysis(dataset=dataset),))).analysis.dataset).students
    pairs = zip(students.groupings[0].groups.texts, students.outcomes[0].values, strict=True)
    assert dict(pairs) == {"Group 1": 0, "Group 2": 1}


def test_types_renamed_in_a_coded_copy_are_renamed_for_other_logs_too(read):
    dataset = read("student,action\n1,peek\n1,go\n", meanings=(("peek", "hint"), ("go", "attempt")))
    coded = with_coded_students(Study((Analysis(dataset=dataset),))).analysis.dataset
    renamed = again(coded, lambda recipe: replace(recipe, meanings=(("hint", "help"), ("attempt", "attempt"))))
    assert dict(renamed.recipe_for_other_logs.meanings) == {"peek": "help", "go": "attempt"}
    np.testing.assert_array_equal([kind.name for kind in renamed.actions.types], ["attempt", "help"])
