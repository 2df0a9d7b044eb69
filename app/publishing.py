"""The commands that take results out of the application."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from app.session import Session


class Publishing:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session

    def copy_methods(self) -> None:
        from core.analysis.methods import methods_paragraph

        QGuiApplication.clipboard().setText(methods_paragraph(self._session.study.results()[0]))
        self._session.say("Methods paragraph copied")
