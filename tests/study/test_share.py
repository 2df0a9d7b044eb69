import zipfile
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import ActionType
from core.data.recipe import Recipe
from core.errors import InputError
from core.reading.load import load
from core.search.model import SearchSettings
from core.simulate.students import World, simulate
from core.study.file import open_study, save
from core.study.model import Analysis, Study
from core.study.share import tactics_only, with_coded_students
from core.tactics.tactics import TacticNote
from tests.support import plain, with_outcomes

SECRET = "zelda"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The secret is in every label and path, and in the ids of five students, one of whom is left out."""
    folder, simulated = tmp_path_factory.mktemp(SECRET), simulate(World(students=20, actions=2000, classes=2))
    log, scores = simulated.log, simulated.scores
    ids = pl.col("student").replace({name: f"{name} {SECRET}" for name in scores["student"][:5]})
    log = log.with_columns(ids, pl.col("problem", "step") + f" {SECRET}")
    scores = scores.with_columns(ids, pl.col("class", "group") + f" {SECRET}")
    paths = folder / f"{SECRET}.csv", folder / f"{SECRET} scores.csv"
    log.write_csv(paths[0])
    scores.write_csv(paths[1])
    dataset = load(replace(Recipe.of(*paths), excluded=(scores["student"][0],)))
    covariates = ((f"teacher: {SECRET}", np.arange(19.0) % 3),)
    dataset = with_outcomes(dataset, replace(dataset.outcome, covariates=covariates))
    settings = Settings(search=SearchSettings(hmms=(2, 3), states=(2, 2)))
    search = analyze(dataset, settings)
    number = search.leader.number
    notes = TacticNote(number, 0, "Careful", f"Mostly {SECRET}"), TacticNote(number, 1, f"{SECRET.title()}'s way")
    return Study((replace(Study.of(search).analysis, notes=notes),))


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
    assert open_study(tmp_path / "shared").portable_tactics().names[0] == "Careful"


@pytest.mark.parametrize("state", ["stale", "not analysed"])
def test_a_coded_copy_leaks_nothing_in_any_state(study, state, tmp_path):
    stale = replace(study.analysis.with_dataset(replace(study.analysis.dataset)), outgrown=True)
    study = Study((stale if state == "stale" else Analysis(dataset=stale.dataset),))
    assert SECRET.encode() not in saved_bytes(with_coded_students(study), tmp_path / "shared")
    assert open_study(tmp_path / "shared").analysis.stale == (state == "stale")


def test_a_coded_copy_keeps_each_students_record_together_in_a_new_order(study):
    def records(study):
        tactics = study.analysis.tactics()
        dataset, actions = tactics.dataset, tactics.dataset.actions
        columns = [
            np.bincount(actions.student, actions.duration),
            np.bincount(actions.student, actions.step.codes),
            dataset.outcome.values,
            dataset.outcome.pre,
            dataset.students.classes.codes,
            dataset.students.groupings[0].groups.codes,
            tactics.search.evidence.new_students.predicted,
            tactics.predicted,
            tactics.partition.counts,
        ]
        return np.column_stack(columns)

    coded = with_coded_students(study)
    before, after = records(study), records(coded)
    assert not np.allclose(before, after)
    assert np.allclose(before[before[:, 0].argsort()], after[after[:, 0].argsort()])
    for numbers in (coded.analysis.dataset.actions.row, coded.analysis.dataset.actions.visit):
        assert (np.diff(numbers) >= 0).all(), "the old order can be read from these"


def test_tactics_alone_hold_no_data_and_follow_the_chosen_collection(study):
    chosen = study.analysis.search.candidates[1]
    shared = tactics_only(study.with_analysis(replace(study.analysis, chosen=chosen.number)))
    assert (shared.datasets, shared.analysis.search, shared.analysis.notes) == ([], None, ())
    assert plain(shared.tactics.collection) == plain(chosen.collection)


def test_an_action_type_that_names_a_student_is_masked(study):
    dataset = study.analysis.dataset
    types = ActionType(f"wrote to {dataset.actions.students[3]}", "w"), dataset.actions.types[1]
    named = Study((Analysis(dataset=replace(dataset, actions=replace(dataset.actions, types=types))),))
    coded = with_coded_students(named).analysis.dataset.actions
    assert [kind.name for kind in coded.types] == ["wrote to [name 1]", "hint"]


def test_there_are_no_tactics_before_a_search(study):
    with pytest.raises(InputError, match="no results yet"):
        tactics_only(Study((Analysis(dataset=study.analysis.dataset),)))
