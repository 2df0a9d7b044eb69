"""Studies that version 1.0.0 saved, against what that version showed of them. format_1/make.py made both."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import polars as pl
import pytest

from core import __version__
from core.analysis.ask import answered, moved_to
from core.analysis.run import analyze
from core.answers.checks import checks
from core.answers.verdict import standing
from core.checksum import checksum
from core.jobs import Job
from core.report.content import compose
from core.report.parts import ReportChoices
from core.report.summary import summary_json
from core.search.coded_log import CodedLog
from core.study import file
from core.study.codec import parse
from core.study.file import open_study, save
from core.study.masking import masked_analysis
from core.study.share import with_coded_students
from core.wording.data_check import check_lines
from core.wording.methods import methods_paragraph
from tests.support import QUICK_OPTIONS, leading, members, plain, reopened, run, summary

SAMPLES = Path(__file__).with_name("format_1")
RECORDED = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in sorted(SAMPLES.glob("*.json"))}
WITH_RESULTS = [name for name, record in RECORDED.items() if record["shown"]]
FIRST_CLASS = ("first-log.csv", "--scores", "first-scores.csv", "--label", "peek=hint", "--label", "go=attempt")

pytestmark = pytest.mark.usefixtures("own_folders")


def sample(name):
    return SAMPLES / f"{name}.tacticlens"


def stored(name):
    """The analysis as the file has it, but for one name and one range."""
    contents = members(sample(name))
    packs = {kind: contents[member] for kind, member in file.PACKS.items() if member in contents}
    old = parse(contents[file.BODY], packs)["study"]["analysis"]
    if old["evidence"]:
        old["evidence"]["replication"] = old["evidence"].pop("stability")
    for name in ("hmms", "states"):  # the widest range stands for no limit, in either version
        if old["settings"]["search"][name] == [2, 8]:
            old["settings"]["search"][name] = [1, 8]
    return old


def assert_holds(value, old, tolerance=0):
    """That every figure and text of the old JSON is in the value, under the same name."""
    if isinstance(old, dict):
        for name, part in old.items():
            assert_holds(getattr(value, name), part, tolerance)
    elif isinstance(old, list):
        for ours, theirs in zip(value, old, strict=True):
            assert_holds(ours, theirs, tolerance)
    elif isinstance(old, np.ndarray | float):
        np.testing.assert_allclose(value, old, tolerance, tolerance)
    else:
        assert value == old


def assert_has_candidates(search, old, tolerance=0):
    for candidate, record in zip(search.candidates, old["candidates"], strict=True):
        of_fit = {name: record.pop(name) for name in ("adjusted_r2", "extended_bic", "test_r", "predictor")}
        assert_holds(candidate, record, tolerance)
        assert_holds(search.fit_of(candidate), of_fit if of_fit["predictor"] else None, tolerance)


def copy_files(*names):
    for name in names:
        shutil.copy(SAMPLES / name, name)


def test_the_first_sample_is_as_it_was_released():
    assert (
        checksum(SAMPLES.with_name("format-1.tacticlens"))
        == "304bb0985702b6d6866fff233dfc7a8aaa46d213d80faf6524d939adc4078aac"
    )


@pytest.mark.parametrize("name", WITH_RESULTS)
def test_every_stored_figure_is_there(name):
    search, old = open_study(sample(name)).analysis.search, stored(name)
    assert_has_candidates(search, old)
    assert_holds(search, {part: old[part] for part in ("settings", "sequences", "planned")})
    assert_holds(search.evidence, {part: value for part, value in (old["evidence"] or {}).items() if part != "verdict"})
    assert (search.seconds, search.findings.seconds) == (old["search_seconds"], old["evidence_seconds"])
    dataset, outcome = search.dataset, old["dataset"]["outcome"]
    assert_holds(dataset, {part: old["dataset"][part] for part in ("name", "actions", "simulated")})
    assert_holds(dataset.students.classes, outcome and outcome.pop("classes"))
    assert_holds(dataset.outcome, outcome)
    assert_holds(next((each.groups for each in dataset.students.groupings), None), old["dataset"]["groups"])


@pytest.mark.parametrize("name", WITH_RESULTS)
def test_names_notes_verdict_and_data_check_read_as_they_did(name):
    analysis, shown = open_study(sample(name)).analysis, RECORDED[name]["shown"]
    search, tactics = analysis.search, analysis.tactics()
    assert analysis.stale == shown["stale"]
    assert [[tactic.notes, tactic.count] for tactic in tactics] == [old[1:] for old in shown["tactics"]]
    own = [note for note in analysis.notes if note.name and note.candidate == tactics.candidate.number]
    assert [tactics[note.tactic].name for note in own] == [shown["tactics"][note.tactic][0] for note in own]
    assert asdict(standing(search)) == shown["verdict"] | {"headline": ANY, "text": ANY}
    answers = [check for check in checks(analysis.tactics(search.leader)) if check.key != "rivals"]
    assert [check.status == "passed" for check in answers] == [check[0] == "passed" for check in shown["checks"]]
    assert (search.dataset.check and check_lines(search.dataset.check, ids=True)) == shown["data check"]
    methods = methods_paragraph(search)
    assert shown["methods"].split(". Each action")[0] in methods
    assert ("Freedman" in methods, "sign flips" in methods) == ("Freedman" in shown["methods"], False)
    assert compose(masked_analysis(open_study(sample(name))), ReportChoices()).footer.startswith("TacticLens 1.0.0")


def test_a_stale_study_keeps_both_of_its_states():
    analysis = open_study(sample("stale")).analysis
    assert [len(each.dataset.actions.students) for each in (analysis, analysis.search)] == [19, 20]
    assert [each.settings.coding.tau for each in (analysis, analysis.search)] == [(4,), (6,)]


@pytest.mark.parametrize("name", RECORDED)
def test_it_saves_in_todays_format_and_reopens(name, tmp_path):
    study = open_study(sample(name))
    assert plain(reopened(study, tmp_path)) == plain(study)
    contents = members(tmp_path / "reopened.tacticlens")
    assert json.loads(contents[file.HEADER])["format"] == file.FORMAT
    assert b"verbatim" not in contents[file.BODY], "a sentence of the data check was not understood"


@pytest.mark.parametrize("name", RECORDED)
@pytest.mark.parametrize("saved_again", [False, True])
def test_apply_gives_the_same_tactics_and_predictions(name, saved_again):
    applied = RECORDED[name]["applied"]
    study, log, _, scores = applied["arguments"]
    copy_files(study, log, scores)
    if saved_again:
        save(open_study(study), study)
    run("apply", *applied["arguments"], "--out", "out")
    sequences, students = pl.read_csv("out/sequences.csv"), pl.read_csv("out/students.csv")
    assert " ".join(sequences["actions"]) == applied["actions"]
    names = open_study(study).portable_tactics().names
    assert sequences["tactic"].to_list() == [names[int(digit)] for digit in applied["tactics"]]
    kept = [column for column in ("student", "outcome", "predicted") if column in applied["students"]]
    assert len(students.columns) == len(applied["students"])
    assert_holds(
        [students[column].to_list() for column in kept], [applied["students"][column] for column in kept], 1e-9
    )


def test_as_published_gives_the_same_results_for_the_same_seed(monkeypatch):
    # That version dealt students into folds in the order of their ids.
    monkeypatch.setattr(CodedLog, "ranks", property(lambda log: np.arange(len(log.active))))
    before, old = open_study(sample("published")).analysis.search, stored("published")
    again = analyze(before.dataset, before.settings)
    assert_has_candidates(again, old, 1e-6)
    by_tactics = {part: old["evidence"]["new_students"][part] for part in ("predicted", "reference", "r2")}
    assert_holds(again.evidence, {"new_students": by_tactics, "replication": old["evidence"]["replication"]}, 1e-6)


@pytest.mark.parametrize("files", ["there", "gone"])
@pytest.mark.parametrize("question", ["--outcome post", "--scores later.csv", "--scores later.csv --column class=arm"])
@pytest.mark.parametrize("name", ["recommended", "normalized", "stale"])
def test_it_can_be_asked_anew(name, question, files):
    copy_files("first-log.csv", "first-scores.csv")
    later = pl.read_csv("first-scores.csv").select("student", grade="exam")
    later.with_columns(arm=pl.int_range(pl.len()) % 3).write_csv("later.csv")
    roles = ["--column", "outcome=grade"] * ("later" in question) + ["--column", "class="] * ("class" not in question)
    # Today's search would find other tactics, so the old ones are put to the files as a new analysis reads them.
    run("analyze", *FIRST_CLASS, *QUICK_OPTIONS, *question.split(), *roles, "--no-report", "--out", "fresh")
    dataset, old = open_study("fresh/study.tacticlens").analysis.dataset, open_study(sample(name)).analysis.search
    checked = replace(old, settings=replace(old.settings, evidence=True))
    expected = leading(answered(moved_to(checked, dataset, Job()), (), Job()))
    for path in FIRST_CLASS[0:3:2] if files == "gone" else ():
        Path(path).unlink()
    run("ask", sample(name), *question.split(), "--no-report", "--out", "asked")
    ours, theirs = summary("asked"), json.loads(summary_json(expected, 0, searched=False))
    for key in ("p", "new_student_r2", "baseline_r2", "gain_p", "post_p"):
        assert ours["evidence"][key] == pytest.approx(theirs["evidence"][key])
    assert ours["outcome"] != old.dataset.outcome.name
    assert ours["groups"] == {"column": "group", "p": pytest.approx(theirs["groups"]["p"])}
    assert ours["selected"]["tactics"][0]["name"] == "Überlegt"
    np.testing.assert_allclose(pl.read_csv("asked/students.csv")["predicted"], expected.predicted)


@pytest.mark.parametrize("name", [name for name in WITH_RESULTS if name != "normalized"])
def test_adding_groups_takes_no_finding_away(name):
    before = open_study(sample(name)).analysis
    students = pl.DataFrame({"student": before.search.dataset.actions.students})
    students.with_columns(condition=pl.int_range(pl.len()) % 3).write_csv("groups.csv")
    run("ask", sample(name), "--scores", "groups.csv", "--no-report", "--out", "asked")
    after = open_study("asked/study.tacticlens").analysis
    assert after.tactics().names == before.tactics().names
    assert plain(after.search.findings) == plain(before.search.findings)
    assert summary("asked")["groups"]["column"] == "condition"


def test_a_sweep_is_still_shown_and_paid_for_with_another_outcome():
    for name in ("sweep", "recommended"):
        run("ask", sample(name), "--outcome", "post", "--no-report", "--out", name)
    before, after = (open_study(path).analysis.search for path in (sample("sweep"), "sweep/study.tacticlens"))
    assert after.evidence.chance.p == pytest.approx(3 * summary("recommended")["evidence"]["p"])
    for old, row in zip(before.evidence.sweep, after.evidence.sweep, strict=True):
        assert (row.coding, row.recurrence.tolist()) == (old.coding, old.recurrence.tolist())
    assert [row.p for row in after.evidence.sweep] == [after.evidence.chance.p, None, None]
    assert "3 settings of τ and level were compared, and p-values allow for all of them (Bonf" in methods_paragraph(
        after
    )


@pytest.mark.parametrize("name", ["recommended", "clock", "sweep", "covariates", "coded"])
def test_the_methods_paragraph_gives_the_version_of_the_search_and_of_a_later_question(name):
    run("ask", sample(name), "--outcome", "normalized", "--maximum", 150, "--no-report", "--out", "asked")
    paragraph = methods_paragraph(open_study("asked/study.tacticlens").analysis.search)
    assert "with TacticLens 1.0.0 (seed 3)" in paragraph
    assert f"checks were run with TacticLens {__version__}." in paragraph


@pytest.mark.parametrize("name", RECORDED)
def test_it_can_be_shared_again(name, tmp_path):
    study = open_study(sample(name))
    coded = reopened(with_coded_students(study), tmp_path)
    assert coded.portable_tactics().names == study.portable_tactics().names
    assert b"sim-" not in members(tmp_path / "reopened.tacticlens")[file.BODY]
