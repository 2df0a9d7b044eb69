import os
import shlex
import signal
import subprocess
import sys
from dataclasses import replace

import docx
import numpy as np
import polars as pl
import pytest

import app.cli.analyze
from app.arguments.command import arguments_for, command_for
from app.cli.main import main
from core import __version__
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import verdict_of
from core.data.recipe import Filter, Recipe
from core.errors import InputError
from core.reading.load import load
from core.report.export import CLASSIFIED_FILES
from core.report.folder import LEDGER
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.file import open_study, save
from core.study.model import Analysis, Study
from core.study.share import tactics_only, with_coded_students
from tests.support import summary

QUICK = ["--hmms", "2-3", "--states", "2", "--no-report"]


@pytest.fixture(scope="module")
def simulated():
    return simulate(World(students=16, actions=3000, r2=0.9))


@pytest.fixture
def files(simulated, tmp_path):
    log, scores = simulated.write(tmp_path / "Zoë's 学年")
    return [str(log), "--scores", str(scores)]


def program(*arguments, **environment):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "app.cli.main", *arguments]
    return subprocess.run(command, env=env | environment, capture_output=True, encoding="utf-8", check=True)


def test_analyze_writes_everything_with_no_display_on_any_locale(files, simulated, tmp_path):
    run = program("analyze", *files, "--out", "a/学", *QUICK[:-1], "--pdf", PYTHONIOENCODING="ascii")
    out = tmp_path / "a" / "学"
    written = {"study.tacticlens", "report.html", "report.pdf", "sequences.csv", "students.csv", "summary.json"}
    written.add("actions.csv")
    assert {path.name for path in out.iterdir()} == {*written, "transitions.csv", "strategies.csv", LEDGER}
    figures, search = summary(out), open_study(out / "study.tacticlens").analysis.search
    sizes = 16, len(simulated.log), len(simulated.truth)
    assert (figures["students"], figures["actions"], figures["sequences"]) == sizes
    assert figures["evidence"]["p"] == search.evidence.chance.p
    assert figures["evidence"]["baseline_r2"] == search.evidence.new_students.counting_r2
    assert figures["selected"]["test_r"] == search.fit_of(search.leader).test_r
    assert figures["seconds"].keys() == {"read", "search", "evidence"}
    assert verdict_of(search).headline in run.stdout
    assert run.stdout.endswith("学\n")
    assert "%|" not in run.stderr.replace(" ", ""), "a progress bar was drawn off a terminal"

    students, sequences = pl.read_csv(out / "students.csv"), pl.read_csv(out / "sequences.csv")
    names = [tactic["name"] for tactic in figures["selected"]["tactics"]]
    assert students.columns == ["student", "outcome", "predicted", *names]
    assert np.allclose(students["outcome"], simulated.dataset.outcome.values)
    assert sequences.columns == ["student", "problem", "step", "actions", "tactic"]
    assert set(sequences["tactic"]) == set(names)


def test_what_was_not_computed_is_null(files, tmp_path):
    assert main(["analyze", files[0], "--out", "out", "--no-evidence", *QUICK]) == 0
    figures = summary(tmp_path / "out")
    assert set(figures["evidence"].values()) == {None}
    assert figures["selected"]["adjusted_r2"] is figures["selected"]["test_r"] is figures["seconds"]["evidence"] is None
    assert pl.read_csv("out/students.csv")["predicted"].is_null().all()


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["--tau", "2,5"], "2.5"),
        (["--tau", "0"], "above 0"),
        (["--tau", "nan"], "above 0"),
        (["--type-tau", "hnit=4"], "attempt, hint"),
        (["--compare", "8"], "a level and a τ"),
        (["--hmms", "2-9"], "1-8"),
        (["--seed", "-1"], "whole number"),
        (["--level", "lesson"], "invalid choice"),
        (["--scores", "gone.csv"], "gone.csv"),
        (["--out", __file__], "it is a file"),
    ],
)
def test_unusable_input_gives_status_2_and_one_line(files, capsys, extra, cause):
    assert main(["analyze", *files, "--out", "out", *extra]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_ctrl_c_stops_the_search_and_writes_nothing(files, tmp_path, monkeypatch, capsys):
    def interrupted(dataset, settings, job, tested):
        return analyze(dataset, settings, replace(job, publish=lambda _: signal.raise_signal(signal.SIGINT)), tested)

    monkeypatch.setattr(app.cli.analyze, "analyze", interrupted)
    assert main(["analyze", *files, "--out", "out"]) == 130
    assert capsys.readouterr().err == "tacticlens: Stopped.\n"
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("share", [lambda study: study, tactics_only, with_coded_students])
def test_applying_a_study_to_its_own_log_gives_its_own_tables(files, simulated, tmp_path, share):
    renamed = simulated.log.with_columns(pl.col("action").replace({"hint": "peek", "attempt": "go"}))
    renamed.write_csv(files[0])
    main(["analyze", *files, "--out", "first", "--label", "peek=hint", "--label", "go=attempt", "--tau", "4", *QUICK])
    save(share(open_study("first/study.tacticlens")), "shared.tacticlens")
    assert main(["apply", "shared.tacticlens", *files, "--out", "second"]) == 0
    assert {path.name for path in (tmp_path / "second").iterdir()} == {*CLASSIFIED_FILES, LEDGER}
    for name in ("sequences.csv", "students.csv", "actions.csv"):
        assert (tmp_path / "second" / name).read_bytes() == (tmp_path / "first" / name).read_bytes()


def test_apply_reports_unseen_types_and_scores_the_prediction(files, tmp_path, capsys):
    main(["analyze", *files, "--out", "first", "--no-evidence", *QUICK])
    other = simulate(World(students=10, actions=1000), seed=5)
    log, scores = other.write(tmp_path / "other")
    pl.concat([other.log, other.log.tail(3).with_columns(action=pl.lit("calculator"))]).write_csv(log)
    capsys.readouterr()
    assert main(["apply", "first/study.tacticlens", str(log), "--scores", str(scores), "--out", "second"]) == 0
    said, students = capsys.readouterr().out, pl.read_csv("second/students.csv")
    assert "“calculator”" in said
    assert f"r = {students.select(pl.corr('outcome', 'predicted')).item():.2f}".replace("0.", ".") in said


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_the_copied_command_repeats_the_analysis_exactly(files, tmp_path, method):
    choices = {"excluded": ("sim-03",), "filters": (Filter("step", ("Step 2",), keep=False),), "outcome": "post"}
    dataset = load(replace(Recipe.of(files[0], files[2]), meanings=(("hint", 'a "$tip"'),), **choices))
    coding = Coding("problem", (2.5, 9.25), (('a "$tip"', (4.0,)), ("a type of an earlier log", ())))
    chosen = Settings(coding, SearchSettings(method, "extended_bic", (2, 3), (2, 2), 7), sweep=(Coding("step", ()),))
    first = analyze(dataset, chosen)
    study = Study((Analysis(dataset=dataset, search=first),))
    words = arguments_for(study) if os.name == "nt" else shlex.split(command_for(study))[1:]
    assert main([*words, "--no-report", "--jobs", "1"]) == 0

    second = open_study(tmp_path / "tacticlens-results" / "study.tacticlens").analysis.search
    assert second.dataset.recipe == dataset.recipe
    assert [each.bic for each in second.candidates] == [each.bic for each in first.candidates]
    assert [fit.test_r for fit in second.findings.fits] == [fit.test_r for fit in first.findings.fits]
    assert np.array_equal(second.evidence.chance.shuffles, first.evidence.chance.shuffles)
    assert second.evidence.new_students.r2 == first.evidence.new_students.r2


def test_a_shared_copy_has_no_command(simulated):
    with pytest.raises(InputError, match="which files"):
        command_for(with_coded_students(Study((Analysis(dataset=simulated.dataset),))))


def test_nothing_heavy_is_imported_until_a_command_is_chosen():
    run = program("--version", PYTHONPROFILEIMPORTTIME="1")
    assert run.stdout.split() == ["TacticLens", __version__]
    assert "argparse" in run.stderr
    assert not [name for name in ("numpy", "polars", "numba", "PySide6") if name in run.stderr]


@pytest.mark.parametrize("arguments", [[], ["my study.tacticlens"]])
def test_anything_but_a_command_opens_the_window(monkeypatch, arguments):
    opened = []
    monkeypatch.setattr("app.shell.launch.launch", lambda file: opened.append(file) or 0)
    assert main(arguments) == 0
    assert opened == (arguments or [None])


def test_word_parts_and_further_tables_can_be_asked_for(tmp_path):
    log, scores = simulate(World(students=12, actions=1500)).write(tmp_path)
    out = tmp_path / "out"
    options = "--docx", "--no-report", "--part", "paper", "--export", "log.xlsx", "--export", "sequences.sav"
    assert main(["analyze", str(log), "--scores", str(scores), "--out", str(out), *options]) == 0
    headings = [each.text for each in docx.Document(out / "report.docx").paragraphs if each.style.name == "Heading 1"]
    assert headings == ["Methods", "Results", "References"]
    assert not (out / "report.html").exists()
    actions = pl.read_csv(out / "actions.csv").sort("row")
    exported = pl.read_excel(out / "exported-log.xlsx")
    assert exported.select("student", "action", "tactic").equals(actions.select("student", "action", "tactic"))
    assert main(["ask", str(out / "study.tacticlens"), "--out", str(out), "--no-report"]) == 0
    assert [path.name for path in (*out.glob("exported-*"), *out.glob("report.*"))] == []
