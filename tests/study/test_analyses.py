"""Several analyses in one study."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis.run import analyze
from core.answers.comparison import compare_tactics
from core.data.recipe import Filter, Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.again import read_again
from core.reading.load import load
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.model import Study
from core.study.share import with_coded_students
from core.tactics.tactics import TacticNote
from tests.support import QUICK, asked, leading, plain, reopened

FOUR = replace(QUICK, search=SearchSettings(hmms=(4, 4), states=(2, 2)), evidence=False)
COLOURS = (5, 0, 7, 2)
COPIES = {
    "another τ": ({}, replace(FOUR, coding=Coding(tau=(7.0,)))),
    "fewer students": ({"excluded": ("sim-01", "sim-07")}, FOUR),
    "fewer steps": ({"filters": (Filter("step", ("Step 2",), keep=False),)}, FOUR),
    "other labels": ({"meanings": (("attempt", "try"), ("hint", "peek"))}, FOUR),
}


@pytest.fixture(scope="module")
def named(small_class, tmp_path_factory):
    study = Study.of(analyze(load(Recipe.of(*small_class.write(tmp_path_factory.mktemp("files")))), FOUR))
    number = study.analysis.candidate.number
    notes = (TacticNote(number, index, f"Mine {index}", f"Why {index}", colour) for index, colour in enumerate(COLOURS))
    return study.with_analysis(replace(study.analysis, notes=tuple(notes)))


def with_searched_copy(study, choices, settings):
    study = study.with_copy(len(study.analyses) + 1)
    dataset = read_again(study.analysis.dataset, lambda recipe, _: replace(recipe, **choices), Job())
    copy = replace(study.analysis, dataset=dataset, settings=settings, search=analyze(dataset, settings))
    return study.with_analysis(replace(copy, notes=tuple(study.inherited_notes(copy))))


def compared(study):
    return compare_tactics(*(each.tactics() for each in study.analyses), ("First", "Second"))


@pytest.mark.parametrize("copy", COPIES)
def test_names_notes_and_colours_carry_over_to_the_same_tactics(named, copy, tmp_path):
    study = with_searched_copy(named, *COPIES[copy])
    old, new = (each.tactics() for each in study.analyses)
    for tactic, match in zip(old, compared(study).common.argmax(axis=1), strict=True):
        assert (new[match].name, new[match].notes, new[match].colour) == (tactic.name, tactic.notes, tactic.colour)
    assert study.analyses[0] is named.analysis
    assert plain(reopened(study, tmp_path)) == plain(study)


def test_a_name_goes_to_one_tactic_and_a_new_tactic_gets_a_colour_that_meant_nothing(named):
    six = replace(FOUR, search=SearchSettings(hmms=(6, 6), states=(2, 2)))
    tactics = with_searched_copy(named, {}, six).analysis.tactics()
    new = [tactic for tactic in tactics if not tactic.name.startswith("Mine")]
    assert len(set(tactics.names)) == len(set(tactics.colours)) == len(tactics) > len(new) > 0
    assert all(tactic.colour not in COLOURS and not tactic.notes for tactic in new)


def test_an_automatic_name_is_not_carried_as_the_users(named):
    unnamed = named.with_analysis(replace(named.analysis, notes=()))
    notes = with_searched_copy(unnamed, *COPIES["other labels"]).analysis.notes
    assert [note.name for note in notes] == [""] * 4


def test_nothing_carries_over_to_another_class_with_the_same_ids(named):
    other = analyze(simulate(World(students=24, actions=12_000), seed=8).dataset, FOUR)
    study = named.with_copy(2)
    assert study.inherited_notes(replace(study.analysis, dataset=other.dataset, search=other)) == []
    with pytest.raises(InputError, match="no actions in common"):
        compare_tactics(named.analysis.tactics(), leading(other), ("First", "Second"))


def test_names_stay_when_the_outcome_changes(named):
    dataset = read_again(named.analysis.dataset, lambda recipe, _: replace(recipe, outcome="post"), Job())
    answered = replace(named.analysis.with_dataset(dataset), search=asked(named.analysis.search, dataset))
    assert (answered.tactics().names, answered.stale, answered.behind) == (named.analysis.tactics().names, False, False)


def test_a_search_never_destroys_an_analysis(named):
    settings = COPIES["another τ"][1]
    study = named.with_analysis(replace(named.analysis, settings=settings)).ready_to_search(2)
    assert plain(study.analyses[0]) == plain(named.analysis)
    assert (study.current, study.analysis.settings, study.analysis.search) == (2, settings, None)
    assert study.ready_to_search(3) is study


def test_a_copy_outlives_the_analysis_it_was_made_from(named, tmp_path):
    study = reopened(with_searched_copy(named, *COPIES["another τ"]).without(1), tmp_path)
    assert sorted(study.analysis.tactics().names) == named.analysis.tactics().names
    assert study.inherited_notes(study.analysis) == []


def test_data_that_analyses_share_are_stored_once(named, tmp_path):
    first, second = reopened(named.with_copy(2), tmp_path).analyses
    assert first.dataset is second.dataset is first.search.dataset
    assert not first.behind


@pytest.mark.parametrize("copy", [*COPIES, "another level"])
def test_coded_analyses_can_still_be_compared_action_by_action(named, copy, tmp_path):
    study = with_searched_copy(named, *COPIES.get(copy, ({}, replace(FOUR, coding=Coding("problem")))))
    coded = reopened(with_coded_students(study), tmp_path)
    assert compared(coded).unit == "action"
    np.testing.assert_array_equal(compared(coded).common, compared(study).common)
    assert compared(study).common.sum() == len(study.analysis.dataset.actions)
    first, second = (dict(zip(each.actions.students, each.outcome.values, strict=True)) for each in coded.datasets)
    assert second.items() <= first.items()
