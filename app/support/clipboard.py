"""Copying in several formats at once. For plain text or a picture, QClipboard's own methods are safe."""

import atexit

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

# Qt's platforms with no system clipboard to hand anything to.
_WITHOUT_CLIPBOARD = ("offscreen", "minimal", "vnc", "linuxfb", "eglfs")


def copy_formatted(text: str, html: str) -> None:
    content = QMimeData()
    content.setText(text)
    if html:
        content.setHtml(html)
    QGuiApplication.clipboard().setMimeData(content)


@atexit.register
def _empty_stand_in() -> None:
    """Qt's stand-in for a clipboard outlives Python, and a QMimeData made in Python calls Python as it is destroyed.

    A real clipboard is left alone, so that the user can still paste after quitting.
    """
    if QGuiApplication.instance() and QGuiApplication.platformName() in _WITHOUT_CLIPBOARD:
        QGuiApplication.clipboard().clear()
