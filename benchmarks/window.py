"""How quickly the window appears and answers: python -m benchmarks.window

With no display, run it under xvfb-run. It starts as a new user's would, so the kernel is compiled afresh.
"""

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

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

from app.shell.launch import Application
from app.shell.window import Window
from app.state.stages import STAGES
from app.support import warm_up
from app.widgets.waiting import wait_for
from core.jobs import Job

STARTS = 5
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


def longest_stall(window: Window, begin: Callable[[], object]) -> float:
    """The most milliseconds for which the window handled no event, from `begin` until all is done."""
    beats = [time.perf_counter()]
    heart = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    begin()
    settle(window, warm_up.loading)
    heart.stop()
    beats.append(time.perf_counter())
    return 1000 * max(after - before for before, after in pairwise(beats))


def time_to_show(window: Window, begin: Callable[[], object]) -> float:
    began = time.perf_counter()
    begin()
    settle(window)
    return 1000 * (time.perf_counter() - began)


def view_times(window: Window) -> dict[str, float]:
    """Milliseconds to open each stage and each of its tabs for the first time, until it is filled and drawn."""
    from core.explore.selection import Selection

    session, times = window.session, {}
    session.open(session.study)  # throws away the panels built so far
    visits = [(stage.title, stage.key, None) for stage in STAGES.values()]
    for title, key, request in [*visits, ("One tactic", "tactics", Selection(tactic=0))]:
        times[title] = time_to_show(window, partial(session.go, key, request))
        for tabs in window.panel(key).findChildren(QTabWidget):
            for index in range(1, tabs.count() if tabs.isVisible() else 0):
                times[f"{title}: {tabs.tabText(index)}"] = time_to_show(window, partial(tabs.setCurrentIndex, index))
    return times


def drag_time(window: Window) -> float:
    """The most milliseconds from moving τ to the redrawn histograms and samples."""
    from app.panels.setup.histograms import HistogramView

    session, before = window.session, window.session.analysis.settings
    session.go("setup")
    settle(window)
    [view] = [each for each in window.panel("setup").findChildren(HistogramView) if each.isVisible()]
    sheet, times, taus = view.sheet.viewport(), [], set()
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


def answer_time(window: Window) -> float:
    """Milliseconds from picking another outcome under Findings until its verdict is drawn."""
    from app.panels.findings.outcome import CAPTIONS
    from app.panels.findings.panel import FindingsPanel
    from core.answers.verdict import verdict_of

    session = window.session
    session.go("findings")
    settle(window)
    panel = window.panel("findings")
    assert isinstance(panel, FindingsPanel)
    panel.outcome.setCurrentText(CAPTIONS["post"])
    milliseconds = time_to_show(window, partial(panel.outcome.activated.emit, panel.outcome.currentIndex()))
    verdict = verdict_of(session.search) if session.search else None
    assert verdict
    assert panel.verdict.text.text() == verdict.text
    assert "post-test" in panel.links.title.text(), "the verdict did not follow the outcome"
    return milliseconds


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


def job_stalls(window: Window, files: tuple[Path, ...], folder: Path) -> dict[str, float]:
    from app.report.write import write_report
    from core.search.model import SearchSettings

    session = window.session

    def search(settings: SearchSettings) -> None:
        session.command("search", replace(session.analysis.settings, search=settings))

    def save() -> None:
        session.path = folder / "study.tacticlens"
        session.command("save")

    def report(job: Job) -> None:
        write_report(session.study, folder / "report.html", folder / "report.pdf", job=job)

    session.open(None)
    session.go("start")
    _run_for(2500)  # the time it takes to choose a file
    jobs: dict[str, Callable[[], object]] = {
        "read": partial(session.command, "open", files),
        "published search": partial(search, SearchSettings("published")),
        "recommended search": partial(search, SearchSettings()),
        "report": partial(wait_for, window, "Making the report", "The report was not saved", report),
        "save": save,
        "reopen": partial(session.command, "open", [folder / "study.tacticlens"]),
    }
    stalls = {name: longest_stall(window, begin) for name, begin in jobs.items()}
    assert session.search
    assert session.search.finished
    return stalls


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        os.environ["TACTICLENS_HOME"] = name
        figures = {"start, over a bare window's (at most 1.5)": start_ratio()}
        window = Application().window
        settle(window)
        figures["stall in ms (100), first start"] = longest_stall(window, partial(_run_for, 100))

        from core.simulate.students import World, simulate
        from core.simulate.tutor import example

        classes = {"example": example(), "million actions": simulate(World(students=400, actions=1_000_000), seed=7)}
        for (size, simulated), most in zip(classes.items(), (200, 1000), strict=True):
            stalls = job_stalls(window, simulated.write(folder / size), folder)
            figures |= {f"stall in ms (100), {size}, {job}": ms for job, ms in stalls.items()}
            figures |= {f"open in ms ({most}), {size}, {view}": ms for view, ms in view_times(window).items()}
            figures[f"drag τ in ms (50), {size}"] = drag_time(window)
            figures[f"another outcome in ms{' (2000)' * (size == 'example')}, {size}"] = answer_time(window)
            figures[f"Stop in ms (500), {size}"] = stop_time(window)
        window.shut_down()
    return figures


def main() -> None:
    for name, figure in measure().items():
        print(f"{figure:8.2f}  {name}")


if __name__ == "__main__":
    main()
