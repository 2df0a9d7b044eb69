"""Dress Qt's widgets in a theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from app.support.paths import RESOURCES
from app.support.theme import Theme, ink, mix

ColourRole = QPalette.ColorRole


def wear(theme: Theme) -> None:
    """Make it the current theme. A window also needs its `style_sheet`."""
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")  # the one style that obeys a palette on every system
    font = QApplication.font()
    if font.pixelSize() < 0:
        font.setPixelSize(max(13, QFontInfo(font).pixelSize()))
        QApplication.setFont(font)
    QApplication.setPalette(_palette(theme))


def style_sheet(theme: Theme) -> str:
    """For the window. Set on the whole application, it would restyle each widget whenever a layout is nested."""
    size = QApplication.font().pixelSize()
    return Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme),
        on_accent=ink(theme.accent),
        accent_hover=mix(theme.accent, theme.text, 0.2),
        resources=RESOURCES.as_posix(),
        small=f"{size - 1}px",
        large=f"{size + 2}px",
        huge=f"{size + 8}px",
    )


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    colours = {
        theme.text: (
            ColourRole.WindowText,
            ColourRole.Text,
            ColourRole.ButtonText,
            ColourRole.HighlightedText,
            ColourRole.ToolTipText,
        ),
        theme.surface: (ColourRole.Base, ColourRole.ToolTipBase),
        theme.subtle: (ColourRole.AlternateBase,),
        theme.accent_soft: (ColourRole.Highlight,),
        theme.accent: (ColourRole.Link, ColourRole.LinkVisited, ColourRole.Accent),
        theme.muted: (ColourRole.PlaceholderText,),
        theme.border: (ColourRole.Mid, ColourRole.Dark),
    }
    for colour, roles in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in colours[theme.text]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.faint))
    return palette
