"""No figure depends on what labels, groups or students are called, on the order of columns, or on rows' numbers."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from app.panels.answer_view import AnswerTabs, AnswerView
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.recipe import Recipe
from core.explore.motifs import Motif
from core.reading.load import load
from core.report.blocks import Callout, Numbered, Paragraph, Section
from core.report.content import compose
from core.report.parts import PARTS, ReportChoices
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.course import simulate_course
from core.simulate.tutor import Tutor, simulate_tutor
from core.study.masking import masked_analysis
from core.study.model import Study
from core.study.share import with_coded_students
from core.tactics.questions import Group, Questions
from core.tactics.ways import tactic_of
from tests.support import reopened

FEW = SearchSettings(hmms=(3, 4), states=(1, 2))
STAGES = ("groups", "skills", "time", "networks", "students")


def course(rng):
    """Eight types of action, weeks, students who never acted, and durations that must be drawn."""
    made = simulate_course(students=45, seed=int(rng.integers(1000)))
    place = pl.int_range(pl.len())
    scores = made.scores.rename({"programme": "group"}).with_columns(
        pl.format("room {}", place % 3).alias("class"), age=18 + place % 7, height=150 + place * 7 % 11
    )
    roles = {"covariate": ("age",), "extra": ("height",)}
    return made.log, scores, roles, Settings(Coding("session", (30.0,)), FEW), "Quiz"


def tutor(rng):
    """Hints, a pre-test, and steps with two skills."""
    made = simulate_tutor(Tutor(24, skills=8, turns=10, condition=1), seed=int(rng.integers(1000)))
    log = made.log.with_columns(pl.col("skill").replace({"Skill 01": "Skill 01~~Skill 02"}))
    return log, made.scores.rename({"condition": "group"}), {}, Settings(search=FEW), "hint"


def new_names(log, scores, rng):
    """Made-up words in another alphabetical order. Attempts and hints keep their names, which say what they are."""
    columns = [scores["student"], log["action"], *(scores[name] for name in ("group", "class") if name in scores)]
    names = sorted({name for column in columns for name in column} - {"attempt", "hint"})
    return {name: "".join(rng.choice(list("bcdfgklmnprstvz"), 7)).title() for name in names}


def written(table, names, rng, path):
    """Under the new names, with its columns shuffled, and with rows above its header."""
    table = table.with_columns(pl.col(pl.String).replace(names)).select(rng.permutation(table.columns))
    path.write_text("Exported for a study\n" + "\n" * int(rng.integers(1, 4)) + table.write_csv(), encoding="utf-8")
    return path


def study_of(files, roles, settings, label, reference):
    """With a reference group, an own tactic and three strategies."""
    search = analyze(load(Recipe.of(*files).with_roles(roles)), settings)
    alphabet = search.sequences.alphabet
    symbol = next(number for number, each in enumerate(alphabet.symbols) if each.type.name == label)
    own = tactic_of("mine", Motif((symbol,)), alphabet, search.dataset)
    questions = Questions((own,), 1, references=(Group("group", reference),), strategies=3)
    return Study((replace(Study.of(search).analysis, questions=questions),))


def numbers_in(table):
    """In order of size, since rows that go by their names may stand in another order."""
    cells = (cell for column in table.columns if column.statistic.numeric for cell in column.values)
    values = [end for cell in cells if cell is not None for end in np.ravel(np.array(cell, float))]
    return sorted(float(value) for value in values if np.isfinite(value))


def statistics_in(text):
    return [float(number) for number in re.findall(r"\d*\.\d+|\d+(?=%)", text)]


def report_figures(analysis):
    """Those of every part but the data check and Methods, which tell of the files."""
    figures, section = {}, ""
    for place, block in enumerate(compose(analysis, ReportChoices(frozenset(PARTS) - {"data", "glossary"})).blocks):
        section = block.title if isinstance(block, Section) else section
        if isinstance(block, Numbered):
            figures[section, place] = numbers_in(block.table)
        elif isinstance(block, Paragraph | Callout) and section not in ("Methods", "References"):
            figures[section, place] = statistics_in(block.text)
    return figures


def window_figures(study, user):
    user.window.session.open(study)
    figures = {}
    for stage in STAGES:
        tabs = user.go(stage).findChild(AnswerTabs)
        for place in range(tabs.count()):
            view = user.tab(tabs.widget(place))
            if isinstance(view, AnswerView) and view.answer:
                tables = [number for table in view.answer.tables for number in numbers_in(table)]
                figures[stage, place] = tables + statistics_in(view.summary.text())
    return figures


def assert_same(figures, expected):
    assert list(figures) == list(expected)
    for place, numbers in expected.items():
        assert figures[place] == pytest.approx(numbers, rel=1e-5, abs=1e-9), place


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("make", [course, tutor])
def test_every_figure_is_unchanged(make, seed, user, write, tmp_path):
    rng = np.random.default_rng(seed)
    log, scores, roles, settings, label = make(rng)
    names, reference = new_names(log, scores, rng), scores["group"].max()
    files = write(log.write_csv()), write(scores.write_csv(), "scores.csv")
    original = study_of(files, roles, settings, label, reference)
    files = written(log, names, rng, tmp_path / "other.csv"), written(scores, names, rng, tmp_path / "marks.csv")
    changed = study_of(files, roles, settings, names.get(label, label), names[reference])
    copy = reopened(with_coded_students(changed), tmp_path)
    searched_again = replace(copy.analysis, search=analyze(copy.analysis.dataset, settings))

    in_report, in_window = report_figures(original.analysis), window_figures(original, user)
    assert min(sum(map(len, each.values())) for each in (in_report, in_window)) > 400
    for study in (changed, reopened(changed, tmp_path), copy):
        assert_same(report_figures(masked_analysis(study)), in_report)
        assert_same(window_figures(study, user), in_window)
    assert_same(report_figures(searched_again), in_report)
