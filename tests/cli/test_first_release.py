"""Every command, option, column and key that the manual of version 1.0.0 gave. Scripts rely on them."""

import shlex
from pathlib import Path

import polars as pl
import pytest

from app.cli.main import main
from core.study.file import open_study
from tests.support import QUICK_OPTIONS, run, summary

ANALYZE = ("analyze", "log.csv", "--scores", "scores.csv", *QUICK_OPTIONS, "--out", "results")
KEYS = "students actions sequences candidates version simulated method seed level tau outcome notes"
INNER_KEYS = {
    "selected": "hmms states bic adjusted_r2 test_r tactics",
    "evidence": "p new_student_r2 baseline_r2 against_counting auc gain_p post_p rand_index verdict",
    "seconds": "read search evidence",
}


@pytest.fixture(autouse=True)
def files(scores):
    """The log and the scores."""


@pytest.mark.parametrize("words", ["--version", "--help", "inspect --help", "analyze --help", "apply --help"])
def test_help_and_version(words, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(words.split())
    assert "tacticlens" in capsys.readouterr().out.lower()


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ("", "Students: 24"),
        ("--column problem=step --column step=", "  problem: step"),
        ("--column student=student --column student=simulated", "  student: student, simulated"),
        ("--column session=problem --column correct=simulated", "  session: problem"),
        ("--scores scores.csv --column score-student=student --column class=room", "  class: room"),
        ("--scores scores.csv --column pre=age --column post=exam", "Outcome: gain: “exam” − “age”"),
        ("--scores scores.csv --outcome post", "Outcome: “post”, with “pre” as a covariate"),
        ("--scores scores.csv --outcome column --column outcome=exam", "Outcome: “exam”"),
        ("--label hint=ignore", "Types: a = attempt"),
        ("--label hint=peek", "Types: a = attempt, p = peek"),
        ("--scores scores.csv --keep 'room=Class 1'", "Students: 12"),
        ("--drop student=sim-01 --exclude sim-02", "Students: 22"),
    ],
)
def test_inspect(options, line, capsys):
    run("inspect", "log.csv", *shlex.split(options))
    assert line in capsys.readouterr().out.splitlines()


def test_inspect_reads_several_logs_and_a_workbook(two_classes, capsys):
    log, scores = (table.rename({"student": "user"}) for table in two_classes)
    log[:1000].write_csv("log.csv")
    log[1000:].write_csv("rest.csv")
    scores.rename({"exam": "grade"}).write_excel("scores.xlsx")
    words = "inspect log.csv rest.csv --scores scores.xlsx --column student=user --column outcome=grade"
    run(*words.split(), "--students")
    assert pl.read_csv(capsys.readouterr().out.encode()).equals(scores.select(student="user", outcome="exam"))
    run(*words.split(), "--sequences")
    assert pl.read_csv(capsys.readouterr().out.encode()).columns == ["student", "problem", "step", "actions"]


@pytest.mark.parametrize(
    ("options", "key", "value"),
    [
        ("--level problem", "level", "problem"),
        ("--level student", "sequences", 24),
        ("--tau 3:10", "tau", [3, 10]),
        ("--tau none", "tau", []),
        ("--type-tau hint=4", "tau", [6]),
        ("--method published", "method", "published"),
        ("--ranking extended_bic --hmms 4 --jobs 1", "candidates", 1),
        ("--seed 7", "seed", 7),
        ("--outcome normalized --maximum 120", "outcome", "normalized gain"),
    ],
)
def test_analyze(options, key, value):
    run(*ANALYZE, "--no-evidence", "--no-report", *options.split())
    assert summary("results")[key] == value


def test_the_summary_keeps_its_keys():
    run(*ANALYZE, "--no-report", "--sweep", "--compare", "student", "5", "hint=2")
    figures = summary("results")
    assert figures.keys() >= set(KEYS.split())
    assert all(figures[key].keys() >= set(inner.split()) for key, inner in INNER_KEYS.items())
    assert figures["selected"]["tactics"][0].keys() >= {"name", "share"}
    assert figures["evidence"]["verdict"].keys() == {"key", "tone", "headline", "text"}
    assert [row.keys() >= {"level", "tau", "hmms", "test_r", "p"} for row in figures["sweep"]] == [True] * 9


def test_students_are_listed_in_the_report_when_that_is_asked_for():
    run(*ANALYZE, "--no-evidence", "--name-students")
    assert "sim-07" in Path("results/report.html").read_text(encoding="utf-8")


def test_apply_and_the_lines_of_python():
    run(*ANALYZE, "--no-evidence", "--no-report")
    run("apply", "results/study.tacticlens", "log.csv", "--scores", "scores.csv", "--out", "applied")
    assert Path("applied/students.csv").read_bytes() == Path("results/students.csv").read_bytes()
    candidate = open_study("results/study.tacticlens").analysis.candidate
    assert candidate.collection.hmms[0].emission.sum(axis=1) == pytest.approx([1, 1])
