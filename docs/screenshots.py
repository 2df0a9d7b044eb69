"""Make the manual's pictures from the simulated example: python -m docs.screenshots

With no display, set QT_QPA_PLATFORM=offscreen.
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage

from app.shell.launch import Application
from app.state.stages import STAGES
from app.support import warm_up
from benchmarks.window import settle

IMAGES = Path(__file__).parent / "images"


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["TACTICLENS_HOME"] = home  # so that nobody's recent studies are in the pictures
        window = Application().window
        window.appearance.choose("light")
        first_commands = {"data": "example", "search": "search"}
        for stage in STAGES:
            if stage in first_commands:
                window.session.command(first_commands[stage])
                settle(window)
            window.session.go(stage)
            settle(window)
            if problem := window.panel(stage).error.text():
                raise SystemExit(f"{stage}: {problem}")
            window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{stage}.png"))
        window.shut_down()
        warm_up.finish()


if __name__ == "__main__":
    main()
