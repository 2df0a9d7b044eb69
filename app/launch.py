"""Start the application."""

from PySide6.QtWidgets import QApplication

from app import style, theme
from app.window import Window


def open_window() -> Window:
    style.wear(theme.LIGHT)
    window = Window()
    window.show()
    return window


def launch(file: str | None = None) -> int:
    app = QApplication([])
    window = open_window()
    window.session.go("data")
    return app.exec()
