"""A study that version 1.1.0 saved: two analyses of simulated students, the second with an adopted collection."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from core.answers.verdict import verdict_of
from core.study.file import open_study
from tests.support import run, summary

SAMPLE = Path(__file__).with_name("format-2.tacticlens")
SHOWN = json.loads(SAMPLE.with_suffix(".json").read_text(encoding="utf-8"))

pytestmark = pytest.mark.usefixtures("own_folders")


def test_it_opens_whole():
    for analysis, shown in zip(open_study(SAMPLE).analyses, SHOWN, strict=True):
        tactics = analysis.tactics()
        assert (analysis.title, analysis.stale, tactics[0].name) == (shown["title"], False, shown["name"])
        assert "".join(map(str, tactics.partition.of_sequence)) == shown["tactics"]
        np.testing.assert_allclose(tactics.predicted, shown["predicted"])
        assert (verdict_of(analysis.search).key, analysis.search.evidence.chance.p) == (shown["verdict"], shown["p"])


def test_it_can_be_asked_about_a_column_that_it_holds():
    run("ask", SAMPLE, "--column", "outcome=exam", "--no-report", "--out", "asked")
    assert summary("asked")["outcome"] == "exam"
    assert pl.read_csv("asked/students.csv")["predicted"].null_count() == 0
