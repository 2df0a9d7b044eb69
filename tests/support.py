"""Small steps that many tests take."""

import dataclasses
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from app.cli.main import main
from core.analysis.ask import ask
from core.analysis.settings import Settings
from core.jobs import Job
from core.search.model import SearchSettings
from core.study.file import open_study, save
from core.study.records import RECORDS
from core.tactics.tactics import Tactics

QUICK = Settings(search=SearchSettings(hmms=(2, 3), states=(2, 2)))
QUICK_OPTIONS = ("--hmms", "2-3", "--states", "2")  # the same


def with_outcomes(dataset, *outcomes):
    return replace(dataset, students=replace(dataset.students, outcomes=outcomes))


def with_evidence(search, **changes):
    return replace(search, findings=replace(search.findings, evidence=replace(search.evidence, **changes)))


def asked(search, dataset):
    """The search with its findings about another data set, or None if that takes a new search."""
    return ask(search, dataset, search.settings, Job(threads=1))


def leading(search):
    return Tactics(search, search.leader)


def plain(value, without=()):
    """The stored fields of nested values, in a form that == compares exactly, types included."""
    if dataclasses.is_dataclass(value):
        names = (name for name in RECORDS[type(value)] if name not in without)
        return type(value), {name: plain(getattr(value, name), without) for name in names}
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return tuple(plain(part, without) for part in value)
    return "nan" if value != value else value


def members(path):
    """A zip's files by name."""
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(*arguments):
    """The command line, which must succeed."""
    assert main([str(argument) for argument in arguments]) == 0


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text(encoding="utf-8"), parse_constant=pytest.fail)


def reopened(study, folder):
    save(study, folder / "reopened.tacticlens")
    return open_study(folder / "reopened.tacticlens")
