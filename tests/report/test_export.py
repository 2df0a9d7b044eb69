from dataclasses import replace

import numpy as np
import polars as pl
import pyreadstat
import pytest

from core.data.recipe import Recipe
from core.errors import InputError
from core.report.export import export_table
from core.report.sequences import sequence_table
from core.report.tables import frame_of
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.study.model import Analysis, Study
from core.study.share import tactics_only
from core.tactics.tactics import TacticNote


@pytest.fixture
def study(small_search):
    note = TacticNote(small_search.candidates[0].number, 0, "Mine")
    return Study((Study.of(small_search).analysis.with_note(note),))


def exported(study, kind, folder):
    export_table(study, kind, folder / "table.csv")
    return pl.read_csv(folder / "table.csv")


def test_sequences_are_those_of_the_log(study, small_class, tmp_path):
    letter = pl.col("action").str.head(1)
    symbol = pl.when(pl.col("duration") < 6).then(letter).otherwise(letter.str.to_uppercase())
    runs = small_class.log.group_by(run=pl.struct("student", "problem", "step").rle_id(), maintain_order=True)
    expected = runs.agg(pl.first("student", "problem", "step"), actions=symbol.str.join()).drop("run")
    assert exported(study, "sequences", tmp_path).select(expected.columns).equals(expected)


@pytest.mark.parametrize(("level", "blank"), [("problem", ["step"]), ("student", ["problem", "step"])])
def test_a_sequence_is_not_named_after_the_first_of_its_parts(small_class, level, blank):
    actions = small_class.dataset.actions
    frame = sequence_table(actions, cut(actions, Coding(level)))
    assert [name for name in frame.columns if frame[name].is_null().all()] == blank


def test_students_agree_with_their_scores_and_their_sequences(study, small_class, tmp_path):
    students, sequences = exported(study, "students", tmp_path), exported(study, "sequences", tmp_path)
    mine = sequences.group_by("student", maintain_order=True).agg((pl.col("tactic") == "Mine").sum())
    assert students["count: Mine"].to_list() == mine["tactic"].to_list()
    assert (
        students.select("student", "pre-test", "group").rows() == small_class.scores["student", "pre", "group"].rows()
    )
    assert np.allclose(students.select("^share: .*$").sum_horizontal(), 1)
    assert np.array_equal(students["predicted as a new student"], study.analysis.search.evidence.new_students.predicted)
    assert set(students["simulated"]) == {"yes"}


def test_every_format_holds_the_same_students(study, tmp_path):
    expected = exported(study, "students", tmp_path)
    export_table(study, "students", tmp_path / "table.XLSX")
    export_table(study, "students", tmp_path / "table.sav")
    spss, meta = pyreadstat.read_sav(tmp_path / "table.sav", output_format="polars")
    for frame in (pl.read_excel(tmp_path / "table.XLSX"), spss.rename(meta.column_names_to_labels)):
        assert frame.columns == expected.columns
        assert frame.select(pl.col(pl.String)).equals(expected.select(pl.col(pl.String)))
        assert np.allclose(frame.select(pl.exclude(pl.String)), expected.select(pl.exclude(pl.String)))


def test_the_hmms_can_be_rebuilt_from_their_table(study, tmp_path):
    mine = exported(tactics_only(study), "parameters", tmp_path).filter(tactic="Mine")
    collection = study.analysis.candidate.collection
    hmm = collection.hmms[0]
    for name in ("start", "transition", "end", "emission"):
        assert mine.filter(parameter=name)["probability"].to_list() == getattr(hmm, name).ravel().tolist()
    last = hmm.states
    assert mine.filter(parameter="transition", state=1, to_state=last)["probability"].item() == hmm.transition[0, -1]
    assert mine.filter(parameter="emission", state=last, symbol="h")["probability"].item() == hmm.emission[-1, 2]
    assert mine.filter(parameter="weight")["probability"].item() == collection.weights[0]


def test_a_tactic_named_like_a_column_replaces_nothing():
    frame = frame_of([("student", ["a"]), ("student", [1.0]), ("student", [2.0])])
    assert frame.to_dicts() == [{"student": "a", "student (2)": 1.0, "student (3)": 2.0}]


def test_an_export_never_replaces_a_file_that_was_read(study, tmp_path):
    scores = tmp_path / "students.csv"
    scores.write_text("mine")
    dataset = replace(study.analysis.dataset, recipe=Recipe.of(tmp_path / "log.csv", scores))
    with pytest.raises(InputError, match="would be lost"):
        export_table(Study((Analysis(search=replace(study.analysis.search, dataset=dataset)),)), "students", scores)
    assert scores.read_text() == "mine"


def test_a_format_that_is_not_offered_is_refused(study, tmp_path):
    with pytest.raises(InputError, match=r"\.xlsx or \.csv"):
        export_table(study, "parameters", tmp_path / "table.sav")
