import argparse
import os
import shlex
import subprocess
import sys
from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.arguments.coding import add_coding_options
from app.arguments.command import command_for, windows_line
from app.arguments.settings import add_search_options, settings_arguments, settings_from
from core.analysis.settings import Settings
from core.data.actions import ActionType, Level
from core.search.methods import METHODS
from core.search.model import Ranking, SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.model import Analysis, Study

NAMES = ("hint", "a = b", "-dash", "it's 学")
PLAIN = simulate(World(students=2, actions=20)).dataset
DATASET = replace(PLAIN, actions=replace(PLAIN.actions, types=tuple(map(ActionType, NAMES, "habc"))))


def parsed(words, dataset=DATASET):
    parser = argparse.ArgumentParser()
    add_coding_options(parser)
    add_search_options(parser)
    return settings_from(parser.parse_args(words), dataset)


def ascending(values, **options):
    return st.lists(values, **options).map(sorted).map(tuple)


taus = ascending(st.floats(1e-3, 1e6), max_size=2, unique=True)
spans = ascending(st.integers(2, 8), min_size=2, max_size=2)
own_taus = st.dictionaries(st.sampled_from(NAMES), taus).map(lambda own: tuple(own.items()))
codings = st.builds(Coding, st.sampled_from([None, *get_args(Level)]), taus, own_taus)
rankings = st.sampled_from([None, *get_args(Ranking)])
searches = st.builds(SearchSettings, st.sampled_from(list(METHODS)), rankings, spans, spans, st.integers(0, 2**40))


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.builds(Settings, codings, searches, st.booleans(), st.lists(codings, max_size=3).map(tuple)))
def test_any_settings_come_back_from_their_options(chosen):
    assert parsed(shlex.split(shlex.join(settings_arguments(chosen)))) == chosen


def test_no_options_give_the_windows_defaults():
    assert parsed([]) == Settings()


def test_a_log_without_any_clock_needs_no_tau():
    assert parsed([], replace(PLAIN, actions=replace(PLAIN.actions, duration=None))).coding.tau == ()


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\Zoë\log.csv", r"C:\Zoë\log.csv"),
        (r"C:\My logs\a&b.csv", r'"C:\My logs\a&b.csv"'),
        ("class=A,B", '"class=A,B"'),
        ("O'Brien", '"O\'Brien"'),
        ("it's $5", "'it''s $5'"),
    ],
)
def test_windows_quoting(word, written):
    assert windows_line(["tacticlens", word]) == f"tacticlens {written}"


def test_powershell_is_told_to_call_a_program_whose_path_is_quoted():
    assert windows_line([r"C:\Ada King\TacticLens.com", "analyze"]) == r'& "C:\Ada King\TacticLens.com" analyze'


@pytest.fixture
def study(read):
    return Study((Analysis(dataset=read("student,action\na,read\na,write\nb,read\n")),))


@pytest.mark.parametrize(
    ("python", "program", "others"),
    [
        ("runtime/python.exe", "runtime/TacticLens.com", ["runtime/TacticLens.exe"]),
        ("A.app/Contents/Resources/runtime/bin/python3.13", "A.app/Contents/MacOS/TacticLens", []),
        ("opt/tacticlens/bin/python3.13", "opt/tacticlens/bin/tacticlens", []),
        (".venv/Scripts/python.exe", ".venv/Scripts/tacticlens.exe", []),
        (".venv/bin/python", ".venv/bin/tacticlens", []),
    ],
)
def test_the_copied_command_names_the_program_of_this_installation(
    study, tmp_path, monkeypatch, python, program, others
):
    home = tmp_path / "Ada King"
    for name in (python, program, *others):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    monkeypatch.setattr(sys, "executable", str(home / python))
    start = f'& "{home / program}"' if os.name == "nt" else f"'{home / program}'"
    assert command_for(study).startswith(f"{start} analyze ")


@pytest.mark.parametrize("has_launcher", [True, False])
def test_the_copied_command_runs_in_a_terminal_that_does_not_know_tacticlens(
    study, own_folders, monkeypatch, has_launcher
):
    with monkeypatch.context() as patched:
        if not has_launcher:  # as after `pip install --user`, which puts it elsewhere
            patched.setattr(os.path, "isfile", lambda path: False)
        line = command_for(study) + " --help"
    terminal = ["powershell", "-Command"] if os.name == "nt" else ["/bin/sh", "-c"]
    pasted = subprocess.run([*terminal, line], env=os.environ | {"PATH": ""}, capture_output=True, check=True)
    assert pasted.stdout.startswith(b"usage: tacticlens analyze")
