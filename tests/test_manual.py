"""Every command and code block that the manual shows must work."""

import argparse
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from app.cli.main import main
from core.simulate.students import World, simulate
from core.study.codec import parse
from tests.support import QUICK_OPTIONS, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PLACEHOLDERS = {
    "LOG": "log.csv",
    "FILE": "scores.csv",
    "SCORES": "scores.csv",
    "STUDY": "study.tacticlens",
    "DIR": "out",
}
# Each of these opens a window or runs all the tests, and so is run by the file beside it.
RUN_ELSEWHERE = {
    "python3 run.py test": ".ci/run",
    "tacticlens --self-test": ".ci/run",
    "python3 run.py": "tests/packaging/test_run.py",
    "tacticlens [FILE]": "tests/app/test_platforms.py",
}


def examples(page):
    """Each command, wherever it stands, and each block of anything else."""
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"(?m)(?<=\n\n)(?:^    \S.*\n(?:^    .*\n)*)", text):
        lines = [line[4:] for line in block.splitlines()]
        is_commands = re.match(r"tacticlens|python|qemu", lines[0])
        yield from (line.partition("#")[0].strip() for line in lines) if is_commands else ["\n".join(lines)]
    yield from re.findall(r"`(tacticlens (?:\w+ \S|[-\[])[^`]*|python3? [^`]+)`", text)
    assert "```" not in text, "only indented blocks are run"


EXAMPLES = sorted({example for page in PAGES for example in examples(page)})


class Parsed(Exception):
    pass


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder with every file that the manual's examples name."""
    folder, made = tmp_path_factory.mktemp("manual"), simulate(World(students=12, actions=800))
    for name in ("log.csv", "next-year.csv"):
        made.log.with_columns(user="student").write_csv(folder / name)
    scores = made.scores.with_columns(user="student", grade="post")
    for name in ("scores.csv", "next-year-scores.csv"):
        scores.write_csv(folder / name)
    scores.write_excel(folder / "scores.xlsx")
    scores.select("student", exam="pre").write_csv(folder / "exam.csv")
    files = folder / "log.csv", "--scores", folder / "scores.csv"
    run("analyze", *files, *QUICK_OPTIONS, "--no-report", "--out", folder / "results")
    shutil.copy(folder / "results" / "study.tacticlens", folder)
    return folder


@pytest.mark.usefixtures("own_folders")
@pytest.mark.parametrize("example", [each for each in EXAMPLES if each not in RUN_ELSEWHERE])
def test_it_works(example, desk, tmp_path, monkeypatch, capsys):
    shutil.copytree(desk, tmp_path, dirs_exist_ok=True)
    if command := re.search(r"(?:^|/)(?:tacticlens|python3 run\.py) (.+)", example):
        assert status_of([PLACEHOLDERS.get(word, word) for word in shlex.split(command[1])]) == 0
        assert capsys.readouterr().out
    elif example.startswith("python"):
        accepts_its_arguments(shlex.split(example)[1:], monkeypatch)
    elif example.startswith("{"):
        assert parse(example.encode(), {"float64": bytearray(8_000)}).shape == (3, 4)
    elif "→" not in example:  # which is a diagram
        exec(example, {})
        assert capsys.readouterr().out


def test_all_kinds_of_example_are_found():
    for beginning in ("from core", "tacticlens ask results", "python -m benchmarks", *RUN_ELSEWHERE):
        assert any(example.startswith(beginning) for example in EXAMPLES)


def status_of(arguments):
    try:
        return main(arguments)
    except SystemExit as ended:  # as --help and --version end
        return ended.code


def accepts_its_arguments(words, monkeypatch):
    """A benchmark or a build takes many minutes, so it is stopped once it has loaded and read its arguments."""
    parse_args = argparse.ArgumentParser.parse_args

    def stop(parser):
        parse_args(parser)
        raise Parsed

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", stop)
    is_module = words[0] == "-m"
    monkeypatch.setattr(sys, "argv", words[is_module:])
    monkeypatch.syspath_prepend(ROOT / "packaging")
    monkeypatch.delitem(sys.modules, words[is_module], raising=False)  # runpy wants it not yet imported
    start, target = (runpy.run_module, words[1]) if is_module else (runpy.run_path, str(ROOT / words[0]))
    with pytest.raises(Parsed):
        start(target, run_name="__main__")
