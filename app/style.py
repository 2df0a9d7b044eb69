"""Dress Qt's widgets in a theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from app.paths import RESOURCES
from app.theme import Theme, ink, mix

Role = QPalette.ColorRole


def wear(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not app.styleSheet():
        app.setStyle("Fusion")  # the one style that obeys a palette on every system
        font = app.font()
        font.setPixelSize(max(13, QFontInfo(font).pixelSize()))
        app.setFont(font)
    app.setPalette(_palette(theme))
    size = app.font().pixelSize()
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        on_accent=ink(theme.accent),
        accent_hover=mix(theme.accent, theme.text, 0.2),
        resources=RESOURCES.as_posix(),
        small=f"{size - 1}px",
        large=f"{size + 2}px",
        huge=f"{size + 8}px",
    )
    if sheet != app.styleSheet():
        app.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    colours = {
        theme.text: (Role.WindowText, Role.Text, Role.ButtonText, Role.HighlightedText, Role.ToolTipText),
        theme.surface: (Role.Base, Role.ToolTipBase),
        theme.subtle: (Role.AlternateBase,),
        theme.accent_soft: (Role.Highlight,),
        theme.accent: (Role.Link, Role.LinkVisited, Role.Accent),
        theme.muted: (Role.PlaceholderText,),
        theme.border: (Role.Mid, Role.Dark),
    }
    for colour, roles in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in colours[theme.text]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.faint))
    return palette
