"""How quickly the window appears and answers: python -m benchmarks.window

With no display, run it under xvfb-run. It starts as a new user's would, so the kernel is compiled afresh.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

from app.shell.launch import Application
from app.shell.window import Window
from app.state.stages import STAGES
from app.support import warm_up
from app.widgets.waiting import wait_for

STARTS = 5
LONGEST_STALL = 100  # ms
WRITTEN = (
    "report.docx",
    "report.pdf",
    "report.html",
    "log.csv",
    "log.sav",
    "log.xlsx",
    "sequences.sav",
    "answers.xlsx",
)
_PAINTED = """
from PySide6.QtCore import QEvent, QObject, QTimer
class Painted(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: __import__("os")._exit(0))
        return False
painted = Painted()
app.installEventFilter(painted)
app.exec()
"""
_BARE = "import pyqtgraph as pg; app = pg.mkQApp(); window = pg.PlotWidget(); window.resize(1280, 720); window.show()"
_OURS = "import app.cli.main; from app.shell.launch import Application; app = Application(); window = app.window"


def _run_for(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    loop.exec()


def settle(window: Window, busy: Callable[[], bool] = lambda: False) -> None:
    """Let the window run until it has nothing left to do or to draw."""
    quiet = 0
    while quiet < 3:
        _run_for(2)
        quiet = 0 if window.busy or busy() else quiet + 1


def start_ratio() -> float:
    """Time to the first painted window, over that of a bare PySide6 and pyqtgraph one."""

    def seconds(code: str) -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", code + _PAINTED], check=True, timeout=120)
        return time.perf_counter() - began

    return statistics.median(seconds(_OURS) / seconds(_BARE) for _ in range(STARTS))


class Timing(NamedTuple):
    """In milliseconds."""

    whole: float
    stall: float  # the longest for which the window handled no event


def timed(window: Window, begin: Callable[[], object]) -> Timing:
    """From `begin` until all is done and drawn."""
    beats = [time.perf_counter()]
    heart = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    begin()
    settle(window, warm_up.loading)
    heart.stop()
    beats.append(time.perf_counter())
    return Timing(1000 * (beats[-1] - beats[0]), 1000 * max(after - before for before, after in pairwise(beats)))


def view_times(window: Window) -> dict[str, Timing]:
    """To open each stage and each of its tabs for the first time, until it is filled and drawn."""
    from app.figures.print_dialog import PrintDialog
    from app.panels.tactics.panel import TacticsPanel
    from core.explore.selection import Selection

    session, times = window.session, {}
    session.open(session.study)  # throws away the panels built so far
    _run_for(1500)
    visits = [(stage.title, stage.key, None) for stage in STAGES.values()]
    for title, key, request in [*visits, ("One tactic", "tactics", Selection(tactic=0))]:
        times[title] = timed(window, partial(session.go, key, request))
        for tabs in window.panel(key).findChildren(QTabWidget):
            for index in range(1, tabs.count() if tabs.isVisible() else 0):
                times[f"{title}: {tabs.tabText(index)}"] = timed(window, partial(tabs.setCurrentIndex, index))
    panel = window.panel("tactics")
    assert isinstance(panel, TacticsPanel)
    times["Side by side"] = timed(window, panel.view.buttons[True].click)
    for name in ("models", "sequences"):
        times[f"Side by side: {name}"] = timed(window, panel.drawn_as.buttons[name].click)
    figure = panel.side_by_side.picture.figure
    assert figure
    times["A figure for a paper"] = timed(window, lambda: PrintDialog(window, figure).show())
    dialog = window.findChildren(PrintDialog)[-1]
    times["A figure for a paper: greyscale"] = timed(window, dialog.greyscale.click)
    dialog.reject()
    dialog.deleteLater()
    return times


def drag_time(window: Window) -> float:
    """The most milliseconds from moving τ to the redrawn histograms and samples."""
    from app.panels.setup.histograms import HistogramView

    session, before = window.session, window.session.analysis.settings
    session.go("setup")
    settle(window)
    [view] = [each for each in window.panel("setup").findChildren(HistogramView) if each.isVisible()]
    sheet, times, taus = view.sheet, [], set()
    QTest.mousePress(sheet, Qt.MouseButton.LeftButton, pos=QPoint(100, 60))
    for x in range(110, 510, 20):
        began = time.perf_counter()
        QTest.mouseMove(sheet, QPoint(x, 60))
        QApplication.processEvents()
        window.repaint()
        times.append(1000 * (time.perf_counter() - began))
        taus.add(session.analysis.settings.coding.tau)
    QTest.mouseRelease(sheet, Qt.MouseButton.LeftButton, pos=QPoint(x, 60))
    assert len(taus) > 10, "the line did not follow the mouse"
    session.set_settings(before)
    return max(times)


def answer_time(window: Window) -> Timing:
    """From picking another outcome under Findings until its verdict is drawn."""
    from app.panels.findings.outcome import CAPTIONS
    from app.panels.findings.panel import FindingsPanel
    from core.answers.verdict import verdict_of

    session = window.session
    session.go("findings")
    settle(window)
    panel = window.panel("findings")
    assert isinstance(panel, FindingsPanel)
    panel.outcome.setCurrentText(CAPTIONS["post"])
    timing = timed(window, partial(panel.outcome.activated.emit, panel.outcome.currentIndex()))
    verdict = verdict_of(session.search) if session.search else None
    assert verdict
    assert panel.verdict.text.text() == verdict.text
    assert "post-test" in panel.links.title.text(), "the verdict did not follow the outcome"
    return timing


def stop_time(window: Window) -> float:
    """Milliseconds from Stop, in the middle of a search, until the job has ended."""
    session = window.session
    session.command("search", session.analysis.settings)
    while session.search is None:
        _run_for(2)
    began = time.perf_counter()
    session.command("stop")
    while session.analyst.busy:
        _run_for(2)
    milliseconds = 1000 * (time.perf_counter() - began)
    assert session.search
    assert not session.search.findings.finished
    return milliseconds


def job_times(window: Window, files: tuple[Path, ...], folder: Path) -> dict[str, Timing]:
    from app.report.write import write_report
    from core.report.export import export_table
    from core.search.model import SearchSettings

    session = window.session

    def search(settings: SearchSettings) -> None:
        session.command("search", replace(session.analysis.settings, search=settings))

    def save() -> None:
        session.path = folder / "study.tacticlens"
        session.command("save")

    def write(name: str) -> None:
        kind, path = name.partition(".")[0], folder / f"written-{name}"
        if kind == "report":
            wait_for(window, "Writing", "Not saved", lambda job: write_report(session.study, path, job=job))
        else:
            wait_for(window, "Writing", "Not saved", partial(export_table, session.study, cast(Any, kind), path))
        assert path.stat().st_size

    session.open(None)
    session.go("start")
    _run_for(2500)  # the time it takes to choose a file
    jobs: dict[str, Callable[[], object]] = {
        "read": partial(session.command, "open", files),
        "published search": partial(search, SearchSettings("published")),
        "recommended search": partial(search, SearchSettings()),
        **{name: partial(write, name) for name in WRITTEN},
        "save": save,
        "reopen": partial(session.command, "open", [folder / "study.tacticlens"]),
    }
    times = {name: timed(window, begin) for name, begin in jobs.items()}
    assert session.search
    assert session.search.finished
    return times


def show(name: str, timing: Timing) -> None:
    print(f"{timing.whole:8.0f} {timing.stall:6.0f}{' !' if timing.stall > LONGEST_STALL else '  '} {name}", flush=True)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        os.environ["TACTICLENS_HOME"] = name
        print(f"The start takes {start_ratio():.2f} times a bare window's (aim: 1.5).")
        print(f"      ms  stall  (! marks one over {LONGEST_STALL} ms)")
        window = Application().window
        settle(window)
        show("first start", timed(window, partial(_run_for, 100)))

        from core.simulate.tutor import Tutor, example, simulate_tutor

        for size, made in {"example": example(), "million actions": simulate_tutor(Tutor(400), seed=7)}.items():
            files = made.write(folder / size)
            for what, timing in (job_times(window, files, folder) | view_times(window)).items():
                show(f"{size}, {what}", timing)
            show(f"{size}, another outcome", answer_time(window))
            print(f"{drag_time(window):8.0f} {'':8} {size}, dragging τ (aim: 50)")
            print(f"{stop_time(window):8.0f} {'':8} {size}, Stop (aim: 500)")
        window.shut_down()


if __name__ == "__main__":
    main()
