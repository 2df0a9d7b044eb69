"""`ask` must give what a fresh `analyze` does, figure for figure."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from app.arguments.command import arguments_for
from app.cli.main import main
from core.search.methods import METHODS
from core.study.file import open_study, save
from core.study.share import tactics_only, with_coded_students
from core.tactics.tactics import TacticNote
from tests.support import QUICK_OPTIONS, plain, run, summary

STUDY = "first/study.tacticlens"
SCORES = ("--scores", "scores.csv")
PUBLISHED = ("--method", "published")


def analyze(out, *options):
    run("analyze", "log.csv", *QUICK_OPTIONS, *options, "--no-report", "--out", out)


@pytest.fixture
def ask(monkeypatch):
    """Runs the command, and fails if it searches."""

    def asking(*options, study=STUDY, out="asked"):
        with monkeypatch.context() as patch:
            for method in METHODS.values():
                patch.setattr(type(method), "search", lambda *_: pytest.fail("it searched"))
            run("ask", study, *options, "--no-report", "--out", out)

    return asking


def results(folder):
    """All that a command wrote, but for how long it took."""
    search = open_study(f"{folder}/study.tacticlens").analysis.search
    tables = [Path(folder, name).read_text(encoding="utf-8") for name in ("students.csv", "sequences.csv")]
    return summary(folder) | {"seconds": None}, plain(search.findings, without=["seconds"]), tables


def refusal(capsys, *options, study=STUDY):
    assert main(["ask", study, *options, "--no-report", "--out", "refused"]) == 2
    assert not list(Path().glob("refused/*"))
    return capsys.readouterr().err


QUESTIONS = {
    "the same": "",
    "another column": "--column outcome=exam",
    "pass or fail": "--column outcome=passed",
    "two outcomes": "--column outcome=exam --column outcome=passed",
    "the post-test": "--outcome post",
    "normalized gain": "--outcome normalized --maximum 120",
    "other tests": "--column pre=age --column post=exam",
    "a covariate": "--column covariate=age",
    "a covariate in words": "--column covariate=wing",
    "a class": "--column class=room",
    "a group": "--column group=wing",
    "no checks": "--column outcome=exam --no-evidence",
    "all at once": "--column outcome=exam --column covariate=age --column class=room --column group=wing",
}


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("files", ["there", "deleted"])
def test_a_new_question_gets_the_figures_of_a_fresh_analysis(question, files, scores, ask):
    options = QUESTIONS[question].split()
    held = [word for name in scores.columns for word in ("--column", f"extra={name}")]
    analyze("first", *SCORES, *(held if files == "deleted" else ()))
    analyze("fresh", *SCORES, *options)
    for name in ("log.csv", "scores.csv") if files == "deleted" else ():
        Path(name).unlink()
    ask(*options)
    assert results("asked") == results("fresh")


@pytest.mark.parametrize(
    "settings", ["--ranking adjusted_r2", "--ranking extended_bic", "--compare problem 4", "--level student"]
)
def test_rankings_and_sweeps_follow_the_new_outcome(settings, scores, ask):
    analyze("first", *SCORES, *settings.split())
    analyze("fresh", *SCORES, *settings.split(), "--column", "outcome=age")
    ask("--column", "outcome=age")
    assert results("asked") == results("fresh")


@pytest.mark.parametrize("had", ["no scores", "scores"])
@pytest.mark.parametrize("columns", [{"post": "pre", "pre": "post"}, {"exam": "grade"}, {"exam": "delayed"}])
def test_another_file_of_scores_needs_none_of_the_old_files(had, columns, scores, ask):
    scores[2:].reverse().select("student", **{new: old for old, new in columns.items()}).write_csv("later.csv")
    analyze("first", *(SCORES if had == "scores" else ()))
    analyze("fresh", "--scores", "later.csv")
    Path("log.csv").unlink()
    Path("scores.csv").unlink()
    ask("--scores", "later.csv")
    assert results("asked") == results("fresh")


def test_a_corrected_file_of_scores_is_read_again(scores, ask):
    analyze("first", *SCORES)
    scores.with_columns(pl.col("post").reverse()).write_csv("scores.csv")
    analyze("fresh", *SCORES)
    ask(*SCORES)
    assert results("asked") == results("fresh") != results("first")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("column", "options"), [("condition", ()), ("stream", ("--column", "group=stream"))])
def test_a_file_of_groups_is_added_and_the_outcome_stays(method, column, options, scores, ask):
    scores.reverse().select(id="student", **{column: "wing"}).write_csv("groups.csv")
    analyze("first", *SCORES, "--method", method)
    analyze("fresh", *SCORES, "--method", method, "--scores", "groups.csv", *options)
    Path("scores.csv").unlink()
    ask("--scores", "groups.csv", *options)
    assert results("asked") == results("fresh")
    assert summary("asked")["groups"]["column"] == column
    after, before = (summary(folder)["evidence"] for folder in ("asked", "first"))
    assert after | {"rivals": None, "verdict": None} == before | {"rivals": None, "verdict": None}
    assert set(after["rivals"]) - set(before["rivals"]) == {"groups"}


def test_scores_that_the_log_holds_stay_when_a_file_of_groups_is_added(two_classes, scores, ask):
    two_classes[0].join(scores["student", "pre", "post", "age"], "student", maintain_order="left").write_csv("log.csv")
    scores.select("student", condition="wing").write_csv("groups.csv")
    analyze("first", "--column", "covariate=age")
    ask("--scores", "groups.csv")
    assert results("asked")[2] == results("first")[2]
    assert summary("asked")["groups"]["column"] == "condition"
    run(*arguments_for(open_study("asked/study.tacticlens")), "--no-report")
    assert results("tacticlens-results") == results("asked")


def test_students_with_a_key_of_two_columns_are_found_in_a_new_file(two_classes, scores, ask):
    school, number = pl.col("student").str.slice(4, 1).alias("school"), pl.col("student").str.tail(1)
    two_classes[0].with_columns(school, number).write_csv("log.csv")
    scores.select(school, number, "pre", "post").write_csv("scores.csv")
    scores.select(school, number, grade="exam").rename(str.upper).write_csv("later.csv")
    key = "--column", "student=school", "--column", "student=student"
    analyze("first", *SCORES, *key)
    analyze("fresh", "--scores", "later.csv", *key)
    ask("--scores", "later.csv")
    assert results("asked") == results("fresh")


def test_questions_can_follow_one_another_in_one_folder(scores, ask):
    analyze("first", *SCORES)
    before = results("first")
    ask("--column", "outcome=exam", "--column", "covariate=age", out="first")
    Path("scores.csv").unlink()
    ask("--outcome", "gain", "--column", "covariate=", out="first")
    assert results("first") == before
    ask("--column", "outcome=exam", out="first")
    assert summary("first")["outcome"] == "exam"


def test_a_column_that_the_study_does_not_hold_takes_its_file(scores, capsys):
    analyze("first", *SCORES)
    Path("scores.csv").unlink()
    assert "does not hold the column “exam”" in refusal(capsys, "--column", "outcome=exam")


def test_scores_that_would_displace_the_column_of_a_filter_are_refused(scores, capsys):
    analyze("first", *SCORES, "--drop", "age=11")
    scores["student", "pre", "post"].write_csv("later.csv")
    assert "Add that column" in refusal(capsys, "--scores", "later.csv")


def test_a_column_of_the_log_is_read_from_its_file(two_classes, scores, ask):
    two_classes[0].join(scores["student", "wing"].rename({"wing": "track"}), "student").write_csv("log.csv")
    analyze("first", *SCORES)
    analyze("fresh", *SCORES, "--column", "group=track")
    ask("--column", "group=track")
    assert results("asked") == results("fresh")


@pytest.mark.parametrize("question", ["--column outcome=exam", "--column covariate=age", "--column class=room"])
def test_as_published_refuses_what_would_have_steered_its_search(question, scores, capsys):
    analyze("first", *SCORES, *PUBLISHED)
    assert "takes a new search" in refusal(capsys, *question.split())


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("--column action=step", "takes a new search"),
        ("--column outcome=mark", "no column “mark”"),
        ("--column room=wing", "not a role"),
        ("--column outcome=exam --column covariate=exam", "explain exam completely"),
        ("--outcome normalized", "--maximum SCORE"),
        ("--scores gone.csv", "gone.csv was not found"),
        ("--analysis Other", "It has: Analysis 1"),
    ],
)
def test_an_unusable_question_gets_its_cause(question, cause, scores, capsys):
    analyze("first", *SCORES)
    assert cause in refusal(capsys, *question.split())


def test_a_copy_of_the_tactics_alone_cannot_be_asked(scores, capsys):
    analyze("first", *SCORES)
    save(tactics_only(open_study(STUDY)), "shared.tacticlens")
    assert "tacticlens apply" in refusal(capsys, study="shared.tacticlens")


def test_a_coded_copy_answers_from_what_it_holds(scores, ask):
    analyze("first", *SCORES, "--column", "class=room", "--column", "group=wing", "--column", "covariate=age")
    save(with_coded_students(open_study(STUDY)), "coded.tacticlens")
    ask("--outcome", "post", out="real")
    ask("--outcome", "post", study="coded.tacticlens")
    real, coded = summary("real"), summary("asked")
    # Students are in another order, so only what takes no random numbers is the same.
    for key in ("bic", "adjusted_r2", "test_r"):
        assert coded["selected"][key] == pytest.approx(real["selected"][key])
    assert coded["groups"] == {"column": "wing", "p": pytest.approx(real["groups"]["p"])}
    predicted = (pl.read_csv(f"{folder}/students.csv")["predicted"].sort() for folder in ("real", "asked"))
    np.testing.assert_allclose(*predicted)
    assert coded["evidence"]["verdict"] is not None


def test_names_and_other_analyses_stay(scores, ask):
    analyze("first", *SCORES)
    study = open_study(STUDY)
    named = replace(study.analysis.with_note(TacticNote(study.analysis.candidate.number, 0, "Mine")), name="Main")
    save(study.with_analysis(named).with_copy(2), STUDY)
    ask("--analysis", "main", "--column", "outcome=exam")
    assert summary("asked")["selected"]["tactics"][0]["name"] == "Mine"
    after = open_study("asked/study.tacticlens")
    assert [each.dataset.outcome.name for each in after.analyses] == ["exam", "gain"]


def test_earlier_outcomes_are_pointed_out_and_can_be_allowed_for(scores, ask, capsys):
    analyze("first", *SCORES)
    ask("--column", "outcome=exam", out="alone")
    assert "also asked about gain" in capsys.readouterr().out
    ask("--column", "outcome=exam", "--also-tested", "gain")
    assert "also asked about" not in capsys.readouterr().out
    assert summary("asked")["evidence"]["p"] == 2 * summary("alone")["evidence"]["p"]
    assert len(summary("asked")["outcomes"]) == 2


def test_the_copied_command_repeats_an_answer(scores, ask):
    scores.select(id="student", condition="wing").write_csv("groups.csv", separator=";")
    analyze("first", *SCORES)
    ask("--scores", "groups.csv", "--column", "outcome=exam", "--column", "class=room", "--also-tested", "mark")
    run(*arguments_for(open_study("asked/study.tacticlens")), "--no-report")
    assert results("tacticlens-results") == results("asked")
