"""A picture shows what its title, its caption and the table beside it say."""

import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit

from app.figures.hmm_graph import HMMGraph
from app.figures.page import PrintedFigure, PrintStyle
from app.figures.side_by_side import AllPositions, AllSequences
from core import apa
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import Labels
from core.data.recipe import Recipe
from core.data.students import Outcome, Students
from core.hmm.model import HMM
from core.reading.load import load
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.stats.effects import indicators
from tests.app.figures import written_on
from tests.support import asked, leading, with_outcomes

ONE_COLUMN = PrintStyle(8.4, 7)
TOOLS = ("tool0", "tool1", "tool2", "tool3", "tool4", "tool5", "tool6", "tool7", "tool8", "tool9", "toolA", "toolB")
RARE_TOOLS = ("ethics", "forum", "glossary", "quiz", "wiki")


def words_on(figure, style=ONE_COLUMN):
    return " ".join(each.text for each in written_on(PrintedFigure(figure, style)))


def search_of(sequences, tactics, folder):
    """Return a search for so many tactics, in a log with a student for each of the sequences."""
    rows = (f"s{student},{action}" for student, actions in enumerate(sequences) for action in actions)
    (folder / "log.csv").write_text("\n".join(["student,action", *rows]))
    settings = Settings(Coding("student", ()), SearchSettings(hmms=(tactics, tactics), states=(1, 1)), evidence=False)
    return analyze(load(Recipe.of(folder / "log.csv")), settings)


@pytest.mark.parametrize("class_count", [1, 3])
def test_both_plots_and_the_r2_are_of_the_regression_in_the_table(user, visit, small_search, class_count):
    classes, age = np.arange(24, dtype=np.int32) % class_count, np.random.default_rng(0).normal(size=24)
    gain = small_search.dataset.outcome.values
    outcome = Outcome("score", "column", gain / gain.std() + classes + age, covariates=(("age", age),))
    students = Students((outcome,), classes=Labels(classes, ("A", "B", "C")[:class_count]))
    search = asked(small_search, replace(small_search.dataset, students=students))
    view, tactics = visit("collections", search).chosen, leading(search)
    sequences, table = tactics.sequences, view.regression.result
    work = {"Log of sequences": sequences.per_student, "Log of actions": np.bincount(search.dataset.actions.student)}
    controls = np.column_stack([age, np.log(work[table.rows[-1][0]]), indicators(classes)])
    whole = sm.OLS(outcome.values, np.column_stack([tactics.mix[:, 1:], controls])).fit()
    np.testing.assert_allclose(view.picture.figure.predicted, whole.fittedvalues)
    partial = 1 - whole.mse_resid / sm.OLS(outcome.values, controls).fit().mse_resid
    assert re.findall(r"R².*?: (\S+)\.", table.note) == [apa.bounded(whole.rsquared_adj), apa.bounded(partial)]

    user.click(view.part.buttons[True])
    is_late = sequences.position >= (4 * sequences.per_student // 5)[sequences.student]
    late = [tactics.partition.of_sequence[is_late & (sequences.student == student)] for student in range(24)]
    shares = np.array([np.bincount(own, minlength=len(tactics)) / len(own) for own in late])
    np.testing.assert_allclose(view.picture.figure.predicted, whole.predict(np.column_stack([shares[:, 1:], controls])))


def test_as_published_the_plot_is_of_the_tables_coefficients(visit, published_search):
    view, tactics = visit("collections", published_search).chosen, leading(published_search)
    intercept, *slopes = view.regression.result.columns[1].values
    counts = tactics.log.use(tactics.candidate.collection).early[:, list(tactics.fit.predictor.selected)]
    np.testing.assert_allclose(view.picture.figure.predicted, intercept + counts @ slopes)


def test_the_roc_curve_is_of_the_logistic_regression_in_the_table(visit, small_search):
    gain = small_search.dataset.outcome.values
    dataset = with_outcomes(small_search.dataset, Outcome("result", "column", 1.0 + (gain > np.median(gain))))
    search = asked(small_search, replace(dataset, students=Students(dataset.students.outcomes)))
    view = visit("collections", search).chosen
    name, slope = (column.values[-1] for column in view.regression.result.columns[:2])
    x = np.column_stack([leading(search).mix, search.log.work[name.removeprefix("Log of ")]])
    log_odds = sm.OLS(logit(view.picture.figure.predicted), x).fit()
    assert (log_odds.ssr, log_odds.params[-1]) == pytest.approx((0, slope))


def test_a_single_tactic_has_no_regression_to_plot(user, visit, small_search):
    panel = visit("collections", small_search)
    assert panel.chosen.plot.isVisible()
    user.click_row(panel.ranking.table, 0)
    assert not len(panel.chosen.regression.table.rows())
    assert not panel.chosen.plot.isVisible()


@pytest.fixture(scope="module")
def tools_search(tmp_path_factory):
    """Return a search of five kinds of student. All use twelve tools alike, and each kind a rarer one of its own."""
    rng = np.random.default_rng(0)
    chances = [*[0.95 / len(TOOLS)] * len(TOOLS), 0.05]
    sequences = [rng.choice([*TOOLS, own], 400, p=chances) for own in RARE_TOOLS for _ in range(12)]
    for actions in sequences:
        actions[1:][np.isin(actions[:-1], RARE_TOOLS) & (rng.random(399) < 0.4)] = TOOLS[0]
    return search_of(sequences, len(RARE_TOOLS), tmp_path_factory.mktemp("tools"))


@pytest.mark.parametrize("parts", ["", "tactic"])
def test_a_network_draws_every_arrow_down_to_the_probability_in_its_caption(user, visit, tools_search, parts):
    panel = visit("networks", tools_search)
    user.click(panel.parts.buttons[parts])
    picture, rows = panel.networks.picture, panel.networks.answer.table.rows
    tips = ({marks.tip(index) for index in range(len(marks.boxes))} for marks in picture.sheet.surface.marks)
    drawn = sorted(tip.split(":")[0] for of_panel in tips for tip in of_panel)
    assert {f"{rare} → {TOOLS[0]}" for rare in RARE_TOOLS} <= set(drawn)
    caption = re.search(r"Arrows below (\S+) are left out", picture.figure.description)
    assert drawn == sorted(f"{row[-5]} → {row[-4]}" for row in rows if float(row[-2]) >= float(caption[1]))
    assert caption[0] in words_on(picture.figure)


def test_the_strong_arrow_of_a_rare_action_carries_its_number(visit, tools_search):
    view = visit("networks", tools_search).networks
    [number] = [row[3] for row in view.answer.table.rows if row[:2] == [RARE_TOOLS[0], TOOLS[0]]]
    assert number in words_on(view.picture.figure, PrintStyle(25)).split()


@pytest.mark.parametrize("greyscale", [False, True])
@pytest.mark.parametrize("kind", [AllPositions, AllSequences])
def test_side_by_side_the_action_that_names_a_panel_is_in_the_key(qapp, tools_search, kind, greyscale):
    tactics = leading(tools_search)
    assert sorted(tactics.names) == [f"More “{rare}”" for rare in RARE_TOOLS]
    words = words_on(kind(tactics), replace(ONE_COLUMN, greyscale=greyscale))
    assert [words.count(rare) for rare in RARE_TOOLS] == [2] * len(RARE_TOOLS)  # in a title, and in the key
    assert "other actions" in words


def test_a_model_gives_a_slice_to_the_action_that_names_its_tactic(qapp, tools_search):
    tactic = next(each for each in leading(tools_search) if "wiki" in each.name)
    names = np.array([symbol.name for symbol in tactic.held.alphabet.symbols])
    emission = np.select([names == "wiki", names == TOOLS[0]], [0.04, 0.96])
    graph = HMMGraph.of(replace(tactic, hmm=HMM(np.ones(1), np.ones((1, 1)), emission[None])), simulated=False)
    assert "wiki" in words_on(graph)


@pytest.mark.parametrize(
    ("name", "letters"),
    [("Quick hints, then attempt", ["h", "aA"]), ("Hints, then slow attempt", ["hH", "A"]), ("A mix of actions", [])],
)
def test_the_actions_in_a_name_keep_their_pace(small_search, name, letters):
    from core.wording.naming import terms_in

    alphabet = small_search.sequences.alphabet
    assert ["".join(np.array(alphabet.letters)[term.covers(alphabet)]) for term in terms_in(name, alphabet)] == letters
