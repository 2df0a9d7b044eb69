from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from app.panels.setup.more import read_taus
from app.panels.setup.timing import with_cut
from core.analysis.settings import Settings
from core.data.students import Students
from core.errors import InputError
from core.explore.preview import durations_of
from core.search.model import SearchSettings
from core.sequences.alphabet import Alphabet, Coding

LEFT = Qt.MouseButton.LeftButton
QUICK = Settings(search=SearchSettings(hmms=(2, 3), states=(2, 2)))


@pytest.fixture
def setup(session, visit, small_class):
    session.set_dataset(small_class.dataset)
    return visit("setup")


def drag(qtbot, setup, row, seconds):
    sheet = setup.timing.view.sheet
    figure = setup.timing.view.figure
    y = int((row + 0.6) * sheet.height() / len(figure.durations.types))
    start, end = (QPoint(int(figure.x_of(each, sheet.width())), y) for each in seconds)
    qtbot.mousePress(sheet, LEFT, pos=start)
    qtbot.mouseMove(sheet, end)
    qtbot.mouseRelease(sheet, LEFT, pos=end)


def spelled(setup):
    return "".join(setup.samples.columns[1].cell(row) for row in setup.samples.rows())


def test_dragging_the_line_sets_tau_and_respells_the_samples(setup, session, qtbot):
    before = spelled(setup)
    drag(qtbot, setup, 0, (6, 20))
    assert session.analysis.settings.coding.tau == (20,)
    assert setup.timing.fields[0].value() == 20
    assert spelled(setup).lower() == before.lower()
    assert sum(map(str.islower, spelled(setup))) > sum(map(str.islower, before))


def test_each_type_can_have_its_own_three_bands(setup, session, qtbot):
    qtbot.mouseClick(setup.timing.bands.buttons[2], LEFT)
    qtbot.keyClick(setup.timing.separate, Qt.Key.Key_Space)
    drag(qtbot, setup, 1, (6, 2))
    assert dict(session.analysis.settings.coding.type_tau) == {"attempt": (6, 18), "hint": (2, 18)}


def test_the_suggested_tau_is_one_click_away(setup, session, qtbot, small_class):
    drag(qtbot, setup, 0, (6, 20))
    qtbot.mouseClick(setup.timing.suggest, LEFT)
    assert session.analysis.settings.coding.tau == (durations_of(small_class.dataset.actions).suggested,)


@pytest.mark.parametrize("seconds", [0.01, 0.02, 3, 6, 18, 500])
@pytest.mark.parametrize("line", [0, 1])
def test_two_lines_never_cross(line, seconds):
    low, high = with_cut((6, 18), line, seconds)
    assert 0 < low < high


def test_the_shares_on_the_histograms_are_those_a_search_would_see(small_class):
    actions = small_class.dataset.actions
    duration = np.round(actions.duration)
    duration[::7] = np.nan
    actions, coding = replace(actions, duration=duration), Coding(tau=(3.0, 9.0))
    counts = np.bincount(Alphabet.of(actions.types, coding).code(actions, coding)).reshape(-1, 3)
    durations = durations_of(actions)
    assert np.allclose([each.shares(coding.tau) for each in durations.types], counts / counts.sum(1, keepdims=True))
    assert sum(each.counts.sum() for each in durations.types) + durations.unknown == len(actions)


def test_a_sweep_takes_the_typed_values(setup, session, qtbot):
    qtbot.mouseClick(setup.fold.toggle, LEFT)
    setup.more.sweep.click()
    setup.more.levels["problem"].click()
    setup.more.taus.selectAll()
    qtbot.keyClicks(setup.more.taus, "8 s, 2.5")
    qtbot.keyClick(setup.more.taus, Qt.Key.Key_Return)
    assert session.analysis.settings.sweep == (Coding("step", (2.5,)), Coding("step", (8,)))


@pytest.mark.parametrize("text", ["", "2,5", "six", "1 2 3 4 5 6 7 8 9"])
def test_unclear_values_of_tau_are_refused(text):
    with pytest.raises(InputError, match="values of τ"):
        read_taus(text)


def test_changing_a_setting_marks_results_stale_until_it_is_changed_back(visit, window, small_search, qtbot):
    setup = visit("setup", small_search)
    qtbot.mouseClick(setup.level.buttons["problem"], LEFT)
    assert visit("search").stale.isVisible()
    assert window.rail.steps.item(6).data(Qt.ItemDataRole.AccessibleDescriptionRole) == "Out of date"
    qtbot.mouseClick(visit("setup").level.buttons["step"], LEFT)
    assert not visit("search").stale.isVisible()


def test_a_log_with_no_scores_and_no_times_is_searched_as_it_is(session, visit, settle, window, small_class, qtbot):
    dataset = small_class.dataset
    session.set_settings(replace(QUICK, search=replace(QUICK.search, method="published")))
    session.set_dataset(replace(dataset, actions=replace(dataset.actions, duration=None), students=Students()))
    setup = visit("setup")
    assert not setup.method.buttons["published"].isEnabled()
    assert session.analysis.settings.coding.tau == (6,)
    qtbot.mouseClick(setup.start, LEFT)
    settle()
    assert session.search.sequences.alphabet.letters == ("A", "H")
    assert window.session.stage == "findings"
    assert not session.stale
