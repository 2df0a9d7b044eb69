"""Fonts for Qt without a display, as in the command line's reports and in the tests."""

import os
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

SYSTEM_FAMILIES = ("Segoe UI", "Helvetica Neue")  # every Windows has the first, and every Mac the second


def find_fonts() -> None:
    """Tell Qt where Windows keeps its fonts, or it has none without a display. Call it before Qt starts."""
    if windows := os.environ.get("SYSTEMROOT"):
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(windows, "Fonts")))


def choose_font() -> None:
    """Choose the system's own font if there is no display. Call it once Qt has started.

    Qt would ask for "Sans Serif", which only Linux has, and elsewhere take the first font by alphabet.
    """
    if QApplication.platformName() != "offscreen":
        return
    if family := next(filter(QFontDatabase.hasFamily, SYSTEM_FAMILIES), None):
        font = QApplication.font()
        font.setFamily(family)
        QApplication.setFont(font)
