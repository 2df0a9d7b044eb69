"""Light, dark, or whichever the system is."""

from PySide6.QtCore import QObject, Qt, Slot
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from app.state.session import Session
from app.support import preferences, style, theme

LOOKS = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


class Appearance(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(session)
        self._window, self._session = window, session
        self._worn: theme.Theme | None = None
        self.choose(preferences.recall("look"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._dress)

    def choose(self, look: str) -> None:
        self.look = look if look in LOOKS else "system"
        preferences.remember("look", self.look)
        # The system draws the title bar and the file dialogs, so it is told too.
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        QGuiApplication.styleHints().setColorScheme(schemes.get(look, Qt.ColorScheme.Unknown))
        self._dress()

    @Slot()
    def _dress(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = theme.DARK if self.look == "dark" or (self.look == "system" and system_dark) else theme.LIGHT
        if wanted is not self._worn:
            self._worn = wanted
            style.wear(wanted)
            self._window.setStyleSheet(style.style_sheet(wanted))
            self._session.restyled.emit()
