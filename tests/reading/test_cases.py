"""Small files with their right readings, through the command line."""

import argparse
import csv
import io
import json
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from app.arguments.reading import add_reading_options, reading_arguments, recipe_from
from app.cli.main import main
from core.data.recipe import Filter, LabelRule, Recipe, source_of
from core.reading.load import load
from core.reading.lookups import open_lookup
from core.tables.source import Source
from core.wording.data_check import check_items, check_lines

CASES = Path(__file__).parent / "cases"
LISTED = json.loads((CASES / "cases.json").read_text(encoding="utf-8"))
MORE_LISTED = [
    case | {"folder": folder}
    for folder in map(CASES.with_name, ("more-cases", "odd-cases"))
    for case in json.loads((folder / "cases.json").read_text(encoding="utf-8"))
]
# Only these files can be read in two ways. Each is asked about, and this option answers.
ANSWERS = {"game.csv": "--column student=session_id", "two-scales.csv": "--pre-maximum 1.0 --post-maximum 100.0"}


@pytest.fixture(autouse=True)
def among_the_cases(monkeypatch, tmp_path):
    monkeypatch.setenv("TACTICLENS_HOME", str(tmp_path))
    monkeypatch.chdir(CASES)


def parsed(words):
    parser = argparse.ArgumentParser()
    add_reading_options(parser)
    return recipe_from(parser.parse_args(words))


@pytest.mark.parametrize("case", LISTED, ids=lambda case: case["file"])
def test_case(case, capsys):
    if "log" in case:
        status = main(["inspect", case["log"], "--scores", case["file"], "--students"])
    else:
        level = case.get("level", "step")
        status = main(["inspect", case["file"], "--level", level, "--sequences", *case.get("options", [])])
    printed, said = capsys.readouterr()
    if "refused_with" in case:
        assert status == 2
        assert case["refused_with"] in said.replace(case["file"], "").lower()
        return
    assert status == 0, said
    rows = list(csv.DictReader(io.StringIO(printed)))
    if "outcomes" in case:
        assert {row["student"]: float(row["outcome"]) for row in rows} == case["outcomes"]
    else:
        found = {}
        for row in rows:
            found.setdefault(row["student"], []).append(row["actions"])
        assert found == case["sequences"]


@pytest.mark.parametrize("case", MORE_LISTED, ids=lambda case: case["file"])
def test_case_that_is_easily_misread(case, capsys, monkeypatch):
    monkeypatch.chdir(case["folder"])
    files = case["file"].split(" + ")
    if "log" in case:
        words = [case["log"], *(word for file in files for word in ("--scores", file)), "--students"]
    else:
        words = [*files, "--level", case["level"], "--sequences", *case.get("options", [])]
    if case["file"] in ANSWERS:
        assert main(["inspect", *words]) == 2
        assert case["or_asks"][0] in capsys.readouterr().err
    assert main(["inspect", *words, *ANSWERS.get(case["file"], "").split()]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    if "outcomes" in case:
        assert {row["student"]: float(row["outcome"]) for row in rows} == pytest.approx(case["outcomes"])
        return
    found = {}
    for row in rows:
        found.setdefault(row["student"], []).append(row["actions"])
    assert list(found.values()) == list(case["sequences"].values())
    assert case.get("any_ids") or list(found) == list(case["sequences"])


def test_inspect_prints_the_check(capsys):
    assert main(["inspect", "datashop-tutor-rows.txt", "--scores", "scores-gaps.csv"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert {
        "Rows read: 35",
        "Rows left out: empty: 5",
        "Rows left out: label is ignored: 9",
        "Actions: 21",
        "Students in the scores but not in the log: 1 (Ada)",
        "Students with a missing score: 1 (7)",
        "Sequences at step level with τ = 6 s: 9, of which 7 distinct",
    } <= set(lines)


@pytest.mark.parametrize("name", sorted({case["file"] for case in LISTED if "sequences" in case}))
def test_the_command_for_a_reading_repeats_it(name):
    first = load(Recipe.of(name, "scores.csv" if "byte" not in name else None))
    again = load(parsed(reading_arguments(first.recipe)))
    assert again.recipe == first.recipe
    assert check_items(again.check, ids=True) == check_items(first.check, ids=True)
    np.testing.assert_array_equal(again.actions.duration, first.actions.duration)


def test_every_choice_has_an_option(write):
    lookup = open_lookup(write("a,b\n1,2\n"))
    layout = Source((), ("One", "-2"), 3, "\t", "cp1252", False)
    recipe = Recipe(
        log=replace(layout, paths=source_of(["a.xlsx", "b c.csv"]).paths, wide=True),
        scores=(
            replace(layout, paths=source_of("d.csv").paths, separator=":", header_row=0),
            replace(layout, paths=source_of("e.csv").paths, header_row=None, quoted=True),
        ),
        preset="plain",
        columns=(("student", ("a=b", "c")), ("time", ())),
        meanings=(("x=1", "a=b"), ("-", "ignore")),
        split_correct=True,
        hints_until_next=True,
        decimal_comma=True,
        time_unit="ms",
        duration_unit="min",
        filters=(Filter("arm=", ("a=1", "")), Filter("unit", ("-x",), False), Filter("day", low="-3", high="2.5")),
        excluded=("-7", "Søren"),
        units=(("Unit 1", "pre"),),
        score_tests=True,
        outcome="normalized",
        maximum=20.0,
        match_near=True,
        unique_ids=True,
        unique_classes=True,
        timing="until-next",
        session_gap=7.5,
        join_retries=False,
        hints_take_step=True,
        year_first=True,
        lookups=(replace(lookup, on=("1:x", "y")), replace(lookup, on=("z",))),
        label_rules=(LabelRule("starts", "a:=b", "c"), LabelRule("contains", "-", "ignore")),
        letters=(("a=b", "q"),),
        colours=(("a=b", "#102030"),),
        higher=("S",),
        missing_scores=(("pre", "-1"),),
        real_scores=(("post", "999"),),
        pre_maximum=10.0,
        post_maximum=100.0,
        keep_repeats=False,
        earlier_rules=True,
    )
    other = replace(Recipe.of("a.csv"), day_first=False)
    for name in (field.name for field in fields(Recipe) if field.compare):
        assert getattr(recipe, name) != getattr(Recipe(), name) or getattr(other, name) != getattr(Recipe(), name)
    assert [parsed(reading_arguments(each)) for each in (recipe, other)] == [recipe, other]


def test_no_student_is_named_unless_asked():
    dataset = load(replace(Recipe.of("plain.csv", "scores-gaps.csv"), excluded=("Søren",)))
    assert "Søren" in "".join(check_lines(dataset.check, ids=True))
    assert not any(word in "".join(check_lines(dataset.check)) for word in ("Søren", "Ada", "plain.csv"))
