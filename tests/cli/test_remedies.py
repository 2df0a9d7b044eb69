"""Errors carry a remedy as a value, and only the command line words it as an option."""

import ast
import re
import shlex
from pathlib import Path

import pytest

import core
from app.cli.main import main
from app.cli.remedies import OPTIONS


def test_core_names_no_option_and_every_remedy_has_one():
    nodes = [
        node for path in Path(core.__file__).parent.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    assert [text for text in texts if re.search(r"(?<![\w-])--[a-z]{3}", text)] == []
    remedies = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "Remedy"]
    assert {node.args[0].value for node in remedies} == set(OPTIONS)


@pytest.mark.parametrize(
    ("log", "option"),
    [
        ("student,action,duration\n1,hint,2500\n", "--duration-unit ms"),
        ("school,student,action\nA,1,hint\nB,1,hint\n", "--column student=school --column student=student"),
    ],
)
def test_the_option_that_an_error_offers_mends_it(log, option, write, capsys):
    words = ["inspect", str(write(log))]
    assert main(words) == 2
    assert option in capsys.readouterr().err
    assert main([*words, *shlex.split(option)]) == 0
