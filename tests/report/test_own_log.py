"""Tables that can be joined back to the user's log."""

import csv
import shutil
from dataclasses import replace

import fastexcel
import numpy as np
import polars as pl
import pyreadstat
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.recipe import Filter, Recipe
from core.reading.load import load
from core.report.export import export_table
from core.report.sequences import SortedLog, classified_actions, described_sequences
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.study.model import Study

QUICK = Settings(Coding("step", ()), SearchSettings(hmms=(2, 2), states=(1, 1)), evidence=False)


@pytest.fixture
def rows():
    """Shuffled, with a column that no analysis uses, a member of staff, and steps of two skills."""
    rng, made = np.random.default_rng(0), []
    for student in [*(f"{number:03}" for number in range(8)), "staff"]:
        second = 0
        for step in range(12):
            second += 7200 * (step == 6)
            for action in ["hint"] * (step % 3) * 2 + ["attempt"]:
                second += 10
                time = f"2024-03-04 {8 + second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
                skill = "add~~carry" if step == 11 else ("add", "take")[step % 2]
                right = "" if action == "hint" else str(int(step != 3))
                made.append([student, time, "P", f"s{step}", action, right, skill, f"=typed {len(made)}", "2.50"])
    return [made[place] for place in rng.permutation(len(made))]


HEADER = ["student", "time", "problem", "step", "action", "correct", "skill", "what they typed", "price"]


def save(path, rows, header=HEADER):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def study_of(*paths, coding=QUICK.coding):
    recipe = replace(Recipe.of(list(paths)), filters=(Filter("student", ("staff",), keep=False),))
    return Study.of(analyze(load(recipe), replace(QUICK, coding=coding)))


def as_text(path):
    return pl.read_csv(path, infer_schema=False).fill_null("")


@pytest.mark.parametrize("coding", [QUICK.coding, Coding("step", (), collapse=True), Coding("step", (), longest=2)])
def test_every_row_of_the_log_comes_back_with_the_tactic_of_its_sequence(rows, tmp_path, coding):
    study = study_of(save(tmp_path / "log.csv", rows), coding=coding)
    assert export_table(study, "log", tmp_path / "out.csv") == ""
    export_table(study, "sequences", tmp_path / "sequences.csv")
    log, sequences = as_text(tmp_path / "out.csv"), as_text(tmp_path / "sequences.csv")
    assert log.columns == [*HEADER, "sequence", "tactic", "left out"]
    assert [list(row) for row in log.select(HEADER).rows()] == [[*row[:7], f"'{row[7]}", row[8]] for row in rows]
    expected = {(row["student"], row["step"]): (row["sequence"], row["tactic"]) for row in sequences.to_dicts()}
    for row in log.to_dicts():
        assert (row["sequence"], row["tactic"]) == expected.get((row["student"], row["step"]), ("", ""))
        assert bool(row["left out"]) == (row["student"] == "staff")


def test_each_action_says_which_row_of_which_file_it_is(rows, tmp_path):
    files = {"a.csv": rows[:100], "b.csv": rows[100:]}
    study = study_of(*(save(tmp_path / name, part) for name, part in files.items()))
    actions = classified_actions(SortedLog.of(study.analysis.tactics()))
    assert len(actions) == sum(row[0] != "staff" for row in rows)
    for action in actions.to_dicts():
        row = files[action["file"]][action["row"] - 2]
        assert (row[0], row[4]) == (action["student"], action["action"])


def test_a_sequence_has_its_session_time_skill_opportunity_correctness_and_probabilities(rows, tmp_path):
    tactics = study_of(save(tmp_path / "log.csv", rows)).analysis.tactics()
    table = described_sequences(SortedLog.of(tactics))
    own = table.filter(student="003")
    assert own["session"].to_list() == [1] * 6 + [2] * 6
    assert str(own["time"][0]) == "2024-03-04 08:00:10"
    assert own["skill"].to_list() == ["add", "take"] * 5 + ["add", "add~~carry"]
    assert own["opportunity"].to_list() == [*"11223344556", "7~~1"]
    assert own["correct"].to_list() == [step % 3 == 0 and step != 3 for step in range(12)]
    chances = table.select(f"probability: {name}" for name in tactics.names).to_numpy()
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert [tactics.names[each] for each in chances.argmax(axis=1)] == table["tactic"].to_list()


def test_excel_and_spss_get_numbers_as_numbers_and_ids_as_text(rows, tmp_path):
    study = study_of(save(tmp_path / "log.csv", rows))
    for name in ("log.xlsx", "log.sav", "sequences.xlsx", "sequences.sav"):
        export_table(study, name.partition(".")[0], tmp_path / f"out-{name}")
    sheet = fastexcel.read_excel(tmp_path / "out-log.xlsx").load_sheet(0).to_polars()
    spss, about = pyreadstat.read_sav(tmp_path / "out-log.sav", output_format="polars")
    assert about.column_names_to_labels["what_they_typed"] == "what they typed"
    for table, typed in ((sheet, "what they typed"), (spss, "what_they_typed")):
        assert table.select("student", typed, "price").rows() == [(row[0], row[7], 2.5) for row in rows]
    spss, _ = pyreadstat.read_sav(tmp_path / "out-sequences.sav", output_format="polars")
    sheet = fastexcel.read_excel(tmp_path / "out-sequences.xlsx").load_sheet(0).to_polars()
    assert [str(table["time"][0]) for table in (spss, sheet)] == ["2024-03-04 08:00:10"] * 2


@pytest.mark.parametrize("fate", ["moved", "sorted"])
def test_a_log_that_is_no_longer_the_one_analysed_gives_the_studys_own_columns_and_says_so(rows, tmp_path, fate):
    study = study_of(path := save(tmp_path / "log.csv", rows))
    export_table(study, "log", tmp_path / "before.csv")
    shutil.move(path, tmp_path / "elsewhere.csv") if fate == "moved" else save(path, sorted(rows))
    assert "moved or changed" in export_table(study, "log", tmp_path / "after.csv")
    after = as_text(tmp_path / "after.csv")
    assert {"student", "time", "action", "tactic"} <= set(after.columns)
    assert after.equals(as_text(tmp_path / "before.csv").select(after.columns))


def test_wide_sequences_come_back_as_a_row_per_action(tmp_path):
    wide = [[f"s{n}", *("plan", "do", "check", "do", "plan", "plan")[n % 3 : n % 3 + 4]] for n in range(12)]
    recipe = Recipe.of(save(tmp_path / "wide.csv", wide, ["student", "T1", "T2", "T3", "T4"]))
    study = Study.of(analyze(load(recipe), replace(QUICK, coding=Coding(None, ()))))
    for action in classified_actions(SortedLog.of(study.analysis.tactics())).to_dicts():
        assert wide[action["row"] - 2][action["position"]] == action["action"]
    export_table(study, "log", tmp_path / "out.csv")
    assert (as_text(tmp_path / "out.csv")["tactic"] != "").sum() == 48
