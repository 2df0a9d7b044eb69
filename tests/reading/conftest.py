from dataclasses import replace

import pytest

from core.data.recipe import Recipe
from core.reading.load import load
from core.report.tables import sequence_table
from core.sequences.alphabet import Coding
from core.sequences.cut import cut


@pytest.fixture
def write(tmp_path):
    """write(content, name) saves text or bytes, and returns the path."""

    def save(content, name="log.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(write):
    """read(log, scores, roles, **choices) loads files, each given as a path or as its content."""

    def loaded(log, scores=None, roles=None, **choices):
        log = write(log) if isinstance(log, str | bytes) else log
        scores = write(scores, "scores.csv") if isinstance(scores, str | bytes) else scores
        return load(replace(Recipe.of(log, scores).with_roles(roles or {}), **choices))

    return loaded


@pytest.fixture
def spell():
    """spell(dataset, level) gives each student's sequences."""

    def spelled(dataset, level=None):
        coding = Coding(level, () if dataset.actions.duration is None else (6,))
        found = {}
        for student, _, _, actions in sequence_table(dataset.actions, cut(dataset.actions, coding)).rows():
            found.setdefault(student, []).append(actions)
        return found

    return spelled
