"""Make the manual's pictures from the simulated examples: python -m docs.screenshots

With no display, set QT_QPA_PLATFORM=offscreen.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage

from app.shell.launch import Application
from app.shell.window import Window
from app.state.stages import STAGES
from app.support import warm_up
from benchmarks.window import settle

IMAGES = Path(__file__).parent / "images"
OF_THE_COURSE = ("time", "networks")
OTHER_TAU = 12.0  # of the second analysis, which is set beside the first


def _save(window: Window, name: str) -> None:
    settle(window)
    if problem := window.panel(window.session.stage).error.text():
        raise SystemExit(f"{name}: {problem}")
    window.toast.hide()
    window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))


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
            _save(window, stage)

        settings = session.analysis.settings
        session.command("search", replace(settings, coding=replace(settings.coding, tau=(OTHER_TAU,))))
        settle(window)
        session.command("compare")
        _save(window, "analyses")

        session.open(None)
        for command in ("course-example", "search"):
            session.command(command)
            settle(window)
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
