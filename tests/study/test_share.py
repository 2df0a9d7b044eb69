import zipfile
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import ActionType
from core.data.recipe import Recipe
from core.errors import InputError
from core.reading.load import load
from core.search.model import SearchSettings
from core.search.partition import partition
from core.search.regression import regression
from core.simulate.students import World, simulate
from core.study.file import open_study, save
from core.study.model import Study, TacticNote
from core.study.share import tactics_only, with_coded_students
from core.study.tactic_set import tactic_set

SECRET = "zelda"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The secret is in every id, label and path, and in a student who is left out."""
    folder, simulated = tmp_path_factory.mktemp(SECRET), simulate(World(students=20, actions=2000, classes=2))
    log, scores = simulated.log, simulated.scores
    log = log.with_columns(log[name] + f" {SECRET}" for name in ("student", "problem", "step"))
    scores = scores.with_columns(scores[name] + f" {SECRET}" for name in ("student", "class", "group"))
    paths = folder / f"{SECRET}.csv", folder / f"{SECRET} scores.csv"
    log.write_csv(paths[0])
    scores.write_csv(paths[1])
    dataset = load(replace(Recipe.of(*paths), excluded=(scores["student"][0],)))
    covariates = ((f"teacher: {SECRET}", np.arange(19.0) % 3),)
    dataset = replace(dataset, outcome=replace(dataset.outcome, covariates=covariates))
    settings = Settings(search=SearchSettings(hmms=(2, 3), states=(2, 2)))
    analysis = analyze(dataset, settings)
    number = analysis.candidates[0].number
    notes = TacticNote(number, 0, "Careful", f"Mostly {SECRET}"), TacticNote(number, 1, f"{SECRET.title()}'s way")
    return Study(dataset, settings, analysis, notes=notes)


def saved_bytes(study, path):
    save(study, path)
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).lower()


@pytest.mark.parametrize("share", [with_coded_students, tactics_only])
def test_no_identifying_text_is_in_a_shared_file(study, share, tmp_path):
    assert SECRET.encode() in saved_bytes(study, tmp_path / "whole")
    shared = saved_bytes(share(study), tmp_path / "shared")
    assert SECRET.encode() not in shared
    assert b"sim-" not in shared
    assert tactic_set(open_study(tmp_path / "shared")).names[0] == "Careful"


@pytest.mark.parametrize("state", ["stale", "not analysed"])
def test_a_coded_copy_leaks_nothing_in_any_state(study, state, tmp_path):
    study = replace(study, dataset=replace(study.dataset)) if state == "stale" else Study(study.dataset)
    assert SECRET.encode() not in saved_bytes(with_coded_students(study), tmp_path / "shared")
    assert not open_study(tmp_path / "shared").stale


def test_a_coded_copy_keeps_each_students_record_together_in_a_new_order(study):
    def records(study):
        analysis, candidate = study.results()
        dataset, actions = analysis.dataset, analysis.dataset.actions
        columns = [
            np.bincount(actions.student, actions.duration),
            np.bincount(actions.student, actions.step.codes),
            dataset.outcome.values,
            dataset.outcome.pre,
            dataset.outcome.classes.codes,
            dataset.groups.codes,
            analysis.evidence.new_students.predicted,
            regression(candidate, analysis.sequences, dataset.outcome).predicted,
            partition(candidate.collection, analysis.sequences).counts,
        ]
        return np.column_stack(columns)

    coded = with_coded_students(study)
    before, after = records(study), records(coded)
    assert not np.allclose(before, after)
    assert np.allclose(before[before[:, 0].argsort()], after[after[:, 0].argsort()])
    for numbers in (coded.dataset.actions.row, coded.dataset.actions.visit):
        assert (np.diff(numbers) >= 0).all(), "the old order can be read from these"


def test_tactics_alone_hold_no_data_and_follow_the_chosen_collection(study):
    chosen = study.analysis.candidates[1]
    shared = tactics_only(replace(study, chosen=chosen.number))
    assert (shared.dataset, shared.analysis, shared.notes) == (None, None, ())
    assert shared.tactics.candidate.collection is chosen.collection


def test_an_action_type_that_names_a_student_is_refused(study):
    actions = study.dataset.actions
    types = ActionType(f"wrote to {actions.students[3]}", "w"), actions.types[1]
    with pytest.raises(InputError, match="holds a student's id"):
        with_coded_students(Study(replace(study.dataset, actions=replace(actions, types=types))))


def test_there_are_no_tactics_before_a_search(study):
    with pytest.raises(InputError, match="no results yet"):
        tactics_only(Study(study.dataset))
