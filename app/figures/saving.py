"""Copy or save a figure. It is drawn off the window's thread."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from app.figures import export
from app.figures.base import Figure
from app.figures.page import PrintedFigure, PrintStyle
from app.widgets.file_dialogs import file_to_save
from app.widgets.waiting import wait_for
from core.atomic import replacing
from core.jobs import Job


def copy_figure(parent: QWidget, figure: Figure, style: PrintStyle) -> None:
    def draw(job: Job) -> QImage:
        return export.image(PrintedFigure(figure, style))

    if picture := wait_for(parent, "Drawing the figure", "The figure was not copied", draw):
        QGuiApplication.clipboard().setImage(picture)


def save_figure(parent: QWidget, figure: Figure, style: PrintStyle, suffixes: Iterable[str]) -> Path | None:
    """In whichever of these formats the user picks. None if nothing was saved."""
    kinds = {f".{suffix}": export.FORMATS[suffix][0] for suffix in suffixes}
    path = file_to_save(parent, "Save the figure", style.title or figure.title, kinds)
    if path is None:
        return None

    def write(job: Job) -> Path:
        _, render = export.FORMATS[path.suffix.lower().removeprefix(".")]
        with replacing(path) as draft:
            draft.write_bytes(render(PrintedFigure(figure, style)))
        return path

    return wait_for(parent, "Drawing the figure", "The figure was not saved", write)
