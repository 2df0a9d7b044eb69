"""What a command may and may not do to the files in its folder of results."""

import re
import tempfile
from pathlib import Path

import polars as pl
import pytest

import app.cli.results
from app.cli.main import main
from core.errors import InputError
from core.report.folder import LEDGER
from core.study.file import open_study, save
from core.tactics.tactics import TacticNote
from tests.support import QUICK_OPTIONS, run, summary

FILES = ("log.csv", "--scores", "scores.csv")
ANALYZE = ("analyze", *FILES, *QUICK_OPTIONS, "--no-evidence")
COMMANDS = {
    "analyze": (*ANALYZE, "--no-report"),
    "ask": ("ask", "first/study.tacticlens", "--no-report"),
    "apply": ("apply", "first/study.tacticlens", *FILES),
}
OWN = ("report.pdf", "report.html", "students.csv", "sequences.csv", "summary.json", "study.tacticlens")


@pytest.fixture(autouse=True)
def first(scores):
    run(*ANALYZE, "--no-report", "--out", "first")


def fill(folder):
    Path(folder).mkdir()
    for name in OWN:
        Path(folder, name).write_text(f"my own {name}")


def own_files(folder):
    """Where each of the files that `fill` wrote is now."""
    found = {path.read_bytes(): path.name for path in Path(folder).iterdir()}
    return {name: found.get(f"my own {name}".encode()) for name in OWN}


@pytest.mark.parametrize("command", COMMANDS)
def test_files_that_no_command_wrote_are_never_lost(command, capsys):
    fill("out")
    for _ in range(2):
        run(*COMMANDS[command], "--out", "out")
    in_the_way = OWN[2:4] if command == "apply" else OWN[2:]
    assert own_files("out") == {name: name.replace(".", "-kept-1.") if name in in_the_way else name for name in OWN}
    assert not list(Path("out").glob("*-kept-2*"))
    assert capsys.readouterr().out.count("kept as students-kept-1.csv") == 1


def test_a_report_in_the_way_is_set_aside_and_an_earlier_one_removed():
    fill("out")
    run(*ANALYZE, "--pdf", "--out", "out")
    assert own_files("out") == {name: name.replace(".", "-kept-1.") for name in OWN}
    with Path("out/report.pdf").open("ab") as annotated:
        annotated.write(b"% a remark in the margin")
    run(*COMMANDS["ask"], "--out", "out")
    assert not Path("out/report.html").exists()
    assert Path("out/report.pdf").read_bytes().endswith(b"margin")


@pytest.mark.parametrize("ledger", [b"", b"[1, 2]", b"\xff\xfe\x00", b'{"students.csv": null}'])
def test_with_a_damaged_ledger_every_file_is_kept(ledger):
    before = Path("first/students.csv").read_bytes()
    Path("first", LEDGER).write_bytes(ledger)
    run(*COMMANDS["analyze"], "--out", "first")
    assert Path("first/students-kept-1.csv").read_bytes() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_results_never_replace_the_scores(command, scores, capsys):
    scores.write_csv("students.csv")
    words = [word for word in COMMANDS[command] if word not in FILES[1:]]
    assert main([*words, "--scores", "students.csv", "--out", "."]) == 2
    assert "would be lost" in capsys.readouterr().err
    assert pl.read_csv("students.csv").equals(scores)


def test_a_study_saved_by_hand_is_kept_and_an_untouched_one_replaced(capsys):
    again, path = (*COMMANDS["analyze"], "--out", "first"), Path("first/study.tacticlens")
    for number, name in enumerate(["First", "Second"], 1):
        study = open_study(path)
        save(study.with_analysis(study.analysis.with_note(TacticNote(1, 0, name))), path)
        run(*again)
        assert f"study-kept-{number}" in capsys.readouterr().out
    run(*again)
    kept = sorted(path.parent.glob("study-kept*"))
    assert [open_study(path).analysis.notes[0].name for path in kept] == ["First", "Second"]


@pytest.mark.parametrize("obstacle", ["a folder of its name", "a lasting lock", "a full disk"])
def test_a_study_that_cannot_be_saved_under_its_name_still_keeps_the_search(obstacle, tmp_path, monkeypatch, capsys):
    def refusing(study, path):
        is_refused = path == Path("out/study.tacticlens") or (obstacle == "a full disk" and "out" in path.parts)
        if is_refused:
            raise InputError(f"{path} could not be saved.")
        save(study, path)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with monkeypatch.context() as patch:
        if obstacle == "a folder of its name":
            Path("out/study.tacticlens").mkdir(parents=True)
        else:
            patch.setattr(app.cli.results, "save", refusing)
        assert main([*COMMANDS["analyze"], "--out", "out"]) == 2
    rescued = re.search("saved as (.*) instead", capsys.readouterr().err)[1]
    run("ask", rescued, "--no-evidence", "--no-report", "--out", "again")
    assert summary("again")["selected"] == summary("first")["selected"]
