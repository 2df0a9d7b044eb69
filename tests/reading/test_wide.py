"""Wide sequences: headings that go round in a cycle, a sequence in one cell, and gaps."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.recipe import Recipe
from core.explore.transitions import transitions_of
from core.reading.assign import Unassigned
from core.reading.load import load
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from tests.reading.tables import notes, reads_alike_again, table

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
CYCLES = {
    "TraMineR's mvad": [f"{month}.{year}" for year in (93, 94, 95, 96) for month in MONTHS][6:-3],
    "across 2000": [f"{month.lower()}{year}" for year in ("99", "00") for month in MONTHS],
    "fourteen months": [f"{year} {month}" for year in (2021, 2022) for month in MONTHS][:14],
    "weekdays": [f"{day}_{week}" for week in (1, 2, 3) for day in ("Mon", "Tue", "Wed", "Thu")],
    "terms": [f"{term}{year}" for year in range(2019, 2024) for term in ("Spring", "Fall")],
    "other words": [f"{part}{week}" for week in range(1, 5) for part in ("early", "middle", "late")],
}


def states(count, labels=("school", "work", "idle")):
    return np.random.default_rng(0).choice(labels, (6, count)).tolist()


def read_back(dataset):
    actions = dataset.actions
    return [[actions.types[kind].name for kind in actions.type[actions.student == at]] for at in range(6)]


@pytest.mark.parametrize("headings", CYCLES.values(), ids=CYCLES)
def test_headings_that_go_round_in_a_cycle_are_one_sequence(headings, read):
    rows = states(len(headings))
    dataset = read(
        table(("id", "male", "funemp", *headings), *((f"s{n}", "yes", "no", *r) for n, r in enumerate(rows)))
    )
    assert read_back(dataset) == rows
    assert reads_alike_again(dataset)


def test_months_may_hold_codes_and_be_sorted_by_the_alphabet(read):
    headings = CYCLES["across 2000"]
    rows, order = states(len(headings), ("1", "2", "3")), np.argsort(headings)
    assert read_back(read(table(sorted(headings), *(np.take(row, order) for row in rows)))) == rows


def test_days_of_months_keep_their_order(read):
    rows = states(9)
    assert read_back(read(table([f"{month}{day}" for month in MONTHS[:3] for day in (10, 20, 28)], *rows))) == rows


def test_a_study_of_version_1_1_keeps_its_one_month_of_each_year(read):
    headings = [f"{month}.{year}" for year in (21, 22, 23) for month in MONTHS]
    rows = states(len(headings))
    assert read_back(read(table(headings, *rows), earlier_rules=True)) == [row[::12] for row in rows]


@pytest.mark.parametrize("heading", ["sequence", "Verlauf", "action"])
@pytest.mark.parametrize("write_cell", ["-".join, " ".join, ", ".join, " > ".join, "->".join, "|".join, str])
def test_a_sequence_may_be_in_one_cell(heading, write_cell, read):
    rows = [row[: 3 + at] for at, row in enumerate(states(8))]
    dataset = read(table(f"student,{heading}", *(f's{at},"{write_cell(row)}"' for at, row in enumerate(rows))))
    assert read_back(dataset) == rows
    assert reads_alike_again(dataset)


@pytest.mark.parametrize(
    "cells", [("AABAA", "BBA"), ('"(a,2)-(b,1)-(a,2)"', '"(b,2)-(a,1)"'), ("a/2-b/1-a/2", "b/2-a/1")]
)
def test_a_sequence_may_be_letters_or_spells(cells, read, spell):
    assert spell(read(table("id,sequence", *enumerate(cells))), "student") == {"0": ["AABAA"], "1": ["BBA"]}


def test_the_longest_sequence_may_come_late(read):
    dataset = read(
        table("student,seq", *((at, "-".join(row)) for at in range(50) for row in states(5)), "z," + "a-" * 9)
    )
    assert dataset.check.locate(dataset.actions.row[-1]) == "302, position 9"


def test_labels_of_several_words_are_no_sequences(read, write):
    rows = [("s", "course module viewed"), ("s", "quiz attempt viewed"), ("s", "course module viewed")] * 3
    with pytest.raises(Unassigned):
        read(table("student,events", *rows))
    recipe = Recipe.of(write(table("student,T1,T2", "a,quiz attempt viewed,page viewed")))
    assert len(load(replace(recipe, log=replace(recipe.log, wide=True))).actions) == 2


@pytest.mark.parametrize(
    "content",
    [
        *(table("T1,T2,T3,T4,T5", f"a,b,{gap},c,a", f"{gap},c,a,b,%") for gap in ("", "NA", "*")),
        table("student,problem,T1,T2,T3,T4,T5", "s,P,a,b,,c,a", "t,P,c,a,b,,"),
        table("student,sequence", "s,a-b-*-c-a", "t,c-a-b"),
    ],
)
@pytest.mark.parametrize("level", [None, "student"])
def test_nothing_follows_across_a_gap(content, level, read):
    dataset = read(content)
    sequences = cut(dataset.actions, Coding(level, tau=()))
    transitions = transitions_of(sequences)
    counts = transitions.among(sequences, np.ones(len(sequences), bool))
    found = {transitions.names[one] + transitions.names[two]: counts[one, two] for one, two in np.argwhere(counts)}
    assert (found, notes(dataset)["wide-gaps"].count) == ({"ab": 2, "ca": 2}, 1)
    assert reads_alike_again(dataset)


def test_an_ignored_label_is_no_gap_and_a_study_of_version_1_1_has_none(read, spell):
    content = table("student,T1,T2,T3,T4,T5", "s,a,x,b,*,a", "t,b,a,x,,")
    assert spell(read(content, meanings=(("x", "ignore"),))) == {"s": ["AB", "A"], "t": ["BA"]}
    assert spell(read(content, earlier_rules=True))["s"] == ["AXBA"]
