"""Ways in which a user's work could silently vanish."""

import shutil

import polars as pl
import pytest

from app.dialogs.apply import ApplyDialog
from core.analysis.run import analyze
from core.answers.verdict import verdict_of
from core.data.recipe import Recipe
from core.reading.load import load
from core.study.file import open_study
from tests.app.user import cells, typing


def written(analysis):
    return [(note.name, note.notes) for note in analysis.notes if note.name or note.notes]


@pytest.fixture
def saved_by_both(course, user, colleague, answers, tmp_path):
    """The file of a study that the user has saved again since the colleague opened and changed it."""
    path = tmp_path / "joint.tacticlens"
    answers.append(path)
    user.press("Ctrl+S")
    colleague.drop(path)
    user.name_tactic(0, "Mine")
    user.press("Ctrl+S")
    colleague.name_tactic(1, "Theirs")
    return path


def test_saving_from_a_second_window_keeps_what_the_first_saved(saved_by_both, colleague, answers, tmp_path):
    answers += ["Save under another name…", tmp_path / "beside"]
    colleague.press("Ctrl+S")
    assert written(open_study(saved_by_both).analysis) == [("Mine", "")]
    assert written(open_study(tmp_path / "beside.tacticlens").analysis) == [("Theirs", "")]


def test_saving_while_closing_a_second_window_keeps_what_the_first_saved(saved_by_both, colleague, answers):
    answers += ["Save", "Cancel"]
    colleague.press("Ctrl+Q")
    assert written(open_study(saved_by_both).analysis) == [("Mine", "")]
    assert colleague.window.isVisible()
    assert colleague.window.isWindowModified()


def test_a_note_typed_just_after_a_search_starts_is_kept(course, user, session, gate):
    held = gate("start")
    user.set_tau(8)
    user.hurried = True
    user.click("Start the search")
    user.switch("Analysis 1")
    user.name_tactic(0, "Early", "typed in a hurry")
    held.open()
    user.wait()
    assert [written(analysis) for analysis in session.analyses] == [[("Early", "typed in a hurry")]] * 2


def test_a_note_on_a_provisional_tactic_stays_on_show(course, user, session, gate):
    held = gate("first collection")
    user.set_tau(8)
    user.hurried = True
    user.click("Start the search")
    user.until(lambda: session.search)
    provisional = session.candidate
    user.name_tactic(0, "Early")
    held.open()
    user.wait()
    assert session.search.finished
    assert session.candidate.collection is provisional.collection
    assert user.panel.cards[0].title.text() == "1. Early"


def test_a_rename_dialog_left_open_across_a_search_writes_on_the_tactic_that_it_showed(course, user, session, gate):
    held = gate("start")
    user.go("setup")
    user.click(user.panel.level.buttons["problem"])
    user.hurried = True
    user.click("Start the search")
    user.switch("Analysis 1")
    dialog = user.begin_naming(2, "Of steps", "about this very tactic")
    held.open()
    user.wait()
    user.confirm(dialog)
    first, second = session.analyses
    assert first.search is course
    assert first.tactics()[2].notes == "about this very tactic"
    assert second.search.finished
    assert written(second) == []


@pytest.mark.parametrize("point", ["start", "first collection", "checks"])
def test_starting_a_search_and_stopping_it_keeps_finished_results(course, user, window, session, gate, point):
    user.name_tactic(0, "Careful")
    held = gate(point)
    user.set_tau(8)
    user.hurried = True
    user.click("Start the search")
    user.until(held.reached.is_set)
    user.click(window.rail.progress.stop)
    user.wait()
    user.switch("Analysis 1")
    assert session.search is course
    assert not session.stale
    assert user.go("findings").verdict.headline.text() == verdict_of(course).headline
    assert cells(user.panel.links.table, "Tactic")[0] == "1. Careful"


def test_compare_settings_keeps_names(course, user, session):
    user.name_tactic(1, "Careful", "seen in class")
    user.click(user.go("findings").compare)
    assert user.panel.sweep.isVisible()
    assert cells(user.panel.links.table, "Tactic")[1] == "2. Careful"
    assert [written(analysis) for analysis in session.analyses] == [[("Careful", "seen in class")]] * 2


@pytest.mark.parametrize(
    "way",
    [
        "choose the same file",
        "choose a renamed export",
        "drop the same file",
        "drop it with its scores",
        "drop a renamed export",
        "drop it on Start",
        "open a log",
        "read the files again",
        "pick the same action column",
        "pick another action column and go back",
        "pick the same format",
        "pick the same separator",
    ],
)
def test_choosing_the_log_again_keeps_label_merges(files, user, session, answers, way):
    pl.read_csv(files["log"]).rename({"action": "what"}).write_csv(files["log"])
    user.drop(files["log"], files["scores"])
    panel, renamed = user.panel, shutil.copy(files["log"], files["log"].with_name("log (1).csv"))
    user.pick(panel.log.pickers["action"], "what")
    table = user.tab(panel.labels).table
    user.click_row(table, cells(table, "Label").index("glossary"))
    answers += [typing("look-up"), "Use"]
    user.click("Merge or rename…")
    log = user.tab(panel.log)
    match way:
        case "choose the same file" | "choose a renamed export":
            answers.append(renamed if "renamed" in way else files["log"])
            user.click(log.choose)
        case "drop the same file" | "drop a renamed export":
            user.drop(renamed if "renamed" in way else files["log"])
        case "drop it with its scores":
            user.drop(files["log"], files["scores"])
        case "drop it on Start":
            user.go("start")
            user.drop(files["log"])
        case "open a log":
            answers.append(files["log"])
            user.press("Ctrl+L")
        case "read the files again":
            user.click(panel.again)
        case "pick the same action column":
            user.pick(log.pickers["action"], "what")
        case "pick another action column and go back":
            user.pick(log.pickers["action"], "step")
            user.pick(log.pickers["action"], "what")
        case "pick the same format":
            user.pick(log.format, log.format.currentText())
        case "pick the same separator":
            user.pick(log.text_layout["separator"], "Comma")
    assert [kind.name for kind in session.dataset.actions.types] == ["attempt", "hint", "look-up"]
    assert session.dataset.outcome.name == "gain"


def test_apply_scores_the_tests_inside_another_log(course_tables, course_search, user, visit, answers, tmp_path):
    log, scores = course_tables["log"].with_columns(unit=pl.lit("Practice"), correct=1), course_tables["scores"]
    items = scores.join(pl.DataFrame({"item": range(0, 100, 5)}), how="cross")
    pre, post = (
        items.select(
            "student",
            problem=pl.lit("Test"),
            step=pl.col("item").cast(pl.String),
            action=pl.lit("attempt"),
            duration=5.0,
            simulated=pl.lit("yes"),
            unit=pl.lit(f"{test}test"),
            correct=(pl.col(test) > pl.col("item")).cast(pl.Int32),
        )
        for test in ("pre", "post")
    )
    for name in ("own", "other"):
        pl.concat([pre, log, post]).write_csv(tmp_path / f"{name}.csv")
    own = load(Recipe(Recipe.of(tmp_path / "own.csv").log, score_tests=True))
    visit("findings", analyze(own, course_search.settings))
    dialog = ApplyDialog(user.window.session, user.window)
    dialog.show()
    answers.append(tmp_path / "other.csv")
    user.click(dialog.choose_log)
    assert "of the differences in gain" in dialog.summary.text()
    assert dialog.picture.isVisible()
    dialog.reject()
