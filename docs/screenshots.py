"""Make the manual's pictures from the simulated examples: python -m docs.screenshots

With no display, set QT_QPA_PLATFORM=offscreen.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from app.figures.print_dialog import PrintDialog
from app.figures.side_by_side import AllPositions
from app.shell.launch import Application
from app.shell.window import Window
from app.state.stages import STAGES
from app.support import warm_up
from benchmarks.window import settle

IMAGES = Path(__file__).parent / "images"
OF_THE_COURSE = ("time", "networks")
OTHER_TAU = 12.0  # of the second analysis, which is set beside the first


def _save(window: Window, name: str, dialog: QWidget | None = None) -> None:
    settle(window)
    QTest.qWait(300)  # nested layouts take a few turns to find their sizes
    if problem := window.panel(window.session.stage).error.text():
        raise SystemExit(f"{name}: {problem}")
    window.toast.hide()
    (dialog or window).grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))


def _scroll_to_the_second_tactic(window: Window) -> None:
    """The first is a single action, whose model shows little."""
    panel: Any = window.panel("tactics")
    settle(window)
    QTest.qWait(300)
    panel.scroller.verticalScrollBar().setValue(panel.cards[1].y())


def _figure_for_a_paper(window: Window) -> None:
    dialog = PrintDialog(window, AllPositions(window.session.analysis.tactics(), simulated=True))
    dialog.show()
    dialog.greyscale.click()
    _save(window, "figure", dialog)
    dialog.reject()


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["TACTICLENS_HOME"] = home  # so that nobody's recent studies are in the pictures
        window = Application().window
        session = window.session
        window.appearance.choose("light")
        first_commands = {"data": "example", "search": "search"}
        for stage in (stage for stage in STAGES if stage not in OF_THE_COURSE):
            if stage in first_commands:
                session.command(first_commands[stage])
                settle(window)
            session.go(stage)
            if stage == "tactics":
                _scroll_to_the_second_tactic(window)
            _save(window, stage)

        _figure_for_a_paper(window)
        settings = session.analysis.settings
        session.command("search", replace(settings, coding=replace(settings.coding, tau=(OTHER_TAU,))))
        settle(window)
        session.command("compare")
        _save(window, "analyses")

        session.open(None)
        session.command("course-example")
        settle(window)
        session.go("setup")
        _save(window, "sessions")
        session.command("search")
        settle(window)
        session.go("tactics")
        tactics: Any = window.panel("tactics")
        tactics.view.buttons[True].click()
        _save(window, "side-by-side")
        for stage in OF_THE_COURSE:
            session.go(stage)
            _save(window, stage)
        session.go("students")
        students: Any = window.panel("students")
        students.tabs.setCurrentWidget(students.strategies)
        _save(window, "strategies")
        window.shut_down()
        warm_up.finish()


if __name__ == "__main__":
    main()
