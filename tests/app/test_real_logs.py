"""What the window does about the habits of real logs, and about fewer or more tactics."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QLabel

from app.figures.hmm_graph import HMMGraph
from app.figures.view import FigureView
from app.state.stages import STAGES, landing
from app.support.theme import letter_font, symbol_colours
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import ATTEMPT, HINT, ActionType
from core.hmm.model import HMM
from core.sequences.alphabet import Alphabet, Coding
from core.simulate.students import World, simulate
from core.study.model import Study
from tests.app.user import cells
from tests.support import with_outcomes


def said(panel):
    return " ".join(label.text() for label in panel.findChildren(QLabel) if label.isVisible())


def test_another_number_of_tactics_is_adopted_and_given_back(visit, user, session, small_search):
    panel = visit("collections", small_search)
    assert cells(panel.ranking.table, "Tactics") == list("12345678")
    assert not panel.chosen.adopt.isVisible()
    user.click_row(panel.ranking.table, 2)
    user.click("Adopt these tactics")
    assert cells(panel.ranking.table, "Note")[2:4] == ["Adopted", "Recommended"]
    assert not session.stale
    findings = visit("findings")
    assert findings.verdict.about.text().startswith("3 tactics")
    assert "your having picked" in findings.checks["chance"].text.text()

    user.click("Fewer or more tactics")
    user.click_row(panel.ranking.table, 3)
    user.click("Adopt these tactics")
    assert session.search.evidence.chance.p == small_search.evidence.chance.p
    assert not session.search.findings.is_adopted


@pytest.mark.parametrize("scored", [True, False])
def test_one_way_of_working_is_said_and_every_stage_opens(visit, scored):
    dataset = simulate(World(students=24, actions=8000, tactics="single", r2=0), seed=3).dataset
    search = analyze(dataset if scored else with_outcomes(dataset), Settings())
    findings = visit(landing(Study.of(search)), search)
    assert findings.verdict.headline.text() == "These students have one way of working."
    assert [visit(stage).error.text() for stage in STAGES] == [""] * len(STAGES)


def test_a_log_of_single_steps_opens_at_problem_level_and_says_why_not_step(user, session, write):
    rows = (f"{n % 3},P{n // 15},s{n},attempt,{2 + n % 2 * 7}\n" for n in range(300))
    user.drop(write("student,problem,step,action,duration\n" + "".join(rows)))
    user.go("setup")
    assert user.panel.level.value() == "problem"
    user.click(user.panel.level.buttons["step"])
    assert "100% of the sequences are one action" in said(user.panel)
    user.click("Use problem level")
    assert session.analysis.settings.coding.level == "problem"
    assert "are one action, which" not in said(user.panel)


def test_joined_retries_can_be_kept_apart_with_one_click(user, session, write):
    rows = (f"1,P{n},{view},s,attempt,{int(view == 2)},2\n" for n in range(20) for view in (1, 2))
    user.drop(write("student,problem,problem view,step,action,correct,duration\n" + "".join(rows)))
    user.go("setup")
    assert "20 sequences" in user.panel.level_note.text()
    user.click("Keep them apart")
    assert "40 sequences" in user.panel.level_note.text()
    user.click("Join the retries")
    assert "20 sequences" in user.panel.level_note.text()


def test_the_session_gap_and_shaping_change_the_sequences(user, qtbot, write):
    seconds = 1_600_000_000 + np.cumsum([3, 7, 607, 11, 7207] * 10)
    user.drop(write("student,action,time\n" + "".join(f"1,page{n % 2},{time}\n" for n, time in enumerate(seconds))))
    setup = user.go("setup")
    assert "11 sequences" in setup.level_note.text()
    setup.sessions.minutes.selectAll()
    qtbot.keyClicks(setup.sessions.minutes, "5\r")
    user.wait()
    assert "21 sequences" in setup.level_note.text()
    user.click("Drop, trim or collapse")
    setup.shaping.shortest.selectAll()
    qtbot.keyClicks(setup.shaping.shortest, "3\r")
    user.wait()
    assert "Dropped for having under 3 actions: 12 sequences" in setup.level_note.text()


def state_tips(qtbot, graph):
    view = FigureView()
    qtbot.addWidget(view)
    view.resize(620, 400)
    view.show_figure(graph)
    view.grab()
    states = view.sheet.surface.marks[0]
    return [states.tip(index).partition("\n")[0] for index in range(len(states.boxes))]


def test_a_graph_leaves_out_a_state_that_no_sequence_reaches(qtbot):
    transition = np.array([[0.5, 0.0001, 0.4999], [0.1, 0.8, 0.1], [0, 0, 1]])
    hmm = HMM(np.array([1.0, 0, 0]), transition, np.full((3, 4), 0.25))
    graph = HMMGraph(hmm, Alphabet.of((ATTEMPT, HINT), Coding()), "Tactic")
    assert state_tips(qtbot, graph) == ["State 1", "State 3"]
    assert "1 state that hardly any sequence reaches" in graph.left_out


def test_with_forty_symbols_a_state_still_shows_its_commonest():
    alphabet = Alphabet.of([ActionType(letter, letter) for letter in "abcdefghijklmnopqrst"], Coding())
    emission = np.linspace(1, 1.5, 40)[None] / 50
    graph = HMMGraph(HMM(np.ones(1), np.ones((1, 1)), emission), alphabet, "Tactic")
    assert graph._listed(0).tolist() == [39, 38, 37]
    assert graph.lettered.tolist() == [37, 38, 39]


@pytest.mark.parametrize("before", range(14))
@pytest.mark.parametrize("name", ["wrong attempt", "INCORRECT", "Compile.Error"])
def test_a_wrong_answer_is_never_green(before, name):
    types = [*(ActionType(f"page {n}", "p") for n in range(before)), ActionType(name, "w")]
    assert not 60 < QColor(symbol_colours(Alphabet.of(types, Coding(tau=())))[-1]).hue() < 180


def test_a_small_letter_differs_from_its_capital_in_more_than_size(qapp):
    small, capital = (letter_font(QFont(), letter) for letter in "wW")
    assert (small.italic(), small.bold(), capital.italic(), capital.bold()) == (True, False, False, True)
