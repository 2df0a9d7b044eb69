"""Set a figure for a journal or a slide, with a preview."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QDoubleSpinBox, QFormLayout, QLabel, QLineEdit, QPushButton, QWidget

from app.figures import export
from app.figures.base import Figure
from app.figures.page import CM_PER_INCH, PRINT_SIZES, UNITS_PER_INCH, PrintedFigure, PrintStyle, largest_points
from app.figures.saving import copy_figure, save_figure
from app.support import preferences
from app.support.worker import Worker
from app.widgets.cards import Banner
from app.widgets.controls import Segmented, button, finish_typing, show_number, steady
from app.widgets.layout import STRETCH, column, holder, row, scrolling
from app.widgets.text import label, tooltip
from core.jobs import Job

PREVIEW_WIDTH = 640  # pixels
LARGEST_ZOOM = 1.5


class PrintDialog(QDialog):
    """The size and the colours are remembered, since a paper's figures should all look alike."""

    def __init__(self, parent: QWidget, figure: Figure) -> None:
        super().__init__(parent)
        self.setWindowTitle("A figure for a paper or a slide")
        self._figure, self._worker = figure, Worker(self)
        self.sizes = Segmented("Width", [(name, name) for name in PRINT_SIZES])
        self.sizes.chosen.connect(self._resize)
        self.width_cm = self._number("Width in centimetres", " cm", 6, 40)
        self.points = self._number("Size of the lettering", " pt", 5, 24)
        self.greyscale = QCheckBox("Greyscale, with hatching in place of colours")
        self.greyscale.setChecked(preferences.recall("figure-greyscale") == "yes")
        self.greyscale.clicked.connect(self._redraw)
        self.has_title = QCheckBox("Write a title above it")
        self.has_title.setToolTip(tooltip("Journals want the title in the caption, and not in the picture."))
        self.has_title.clicked.connect(self._redraw)
        self.title = QLineEdit(figure.title)
        self.title.setAccessibleName("Title")
        self.title.setCursorPosition(0)
        self.title.textEdited.connect(self._retitle)
        self.labels: dict[str, QLineEdit] = {}  # by each label's own words
        self._labels = column(spacing=4)
        self.preview, self.measures, self.error = QLabel(), label(role="caption"), Banner("bad")
        self.preview.setAccessibleName("Preview")
        self._worker.failed.connect(self.error.set_text)
        self._arrange()
        remembered = preferences.recall("figure-size")
        self.sizes.set_value(remembered if remembered in PRINT_SIZES else "Two columns")
        self._resize()

    @property
    def print_style(self) -> PrintStyle:
        return replace(
            PRINT_SIZES[str(self.sizes.value())],
            width=self.width_cm.value(),
            points=self.points.value(),
            greyscale=self.greyscale.isChecked(),
            title=self.title.text() if self.has_title.isChecked() else "",
            reworded={words: field.text() for words, field in self.labels.items()},
        )

    def done(self, result: int) -> None:
        preferences.remember("figure-size", str(self.sizes.value()))
        preferences.remember("figure-greyscale", "yes" if self.greyscale.isChecked() else "no")
        self._worker.cancel()
        self._worker.wait()
        super().done(result)

    def _number(self, name: str, unit: str, least: float, most: float) -> QDoubleSpinBox:
        field = steady(QDoubleSpinBox(suffix=unit, minimum=least, maximum=most, decimals=1))
        field.setAccessibleName(name)
        field.valueChanged.connect(self._redraw)
        return field

    def _arrange(self) -> None:
        form = QFormLayout()
        form.addRow("Width", self.width_cm)
        form.addRow("Lettering", self.points)
        rewording = label("Labels", "strong"), (scrolling(column(self._labels, STRETCH)), 1)
        side = holder(column(self.sizes, form, self.greyscale, self.has_title, self.title, *rewording))
        side.setFixedWidth(340)
        page = scrolling(column(row(STRETCH, self.preview, STRETCH), STRETCH))
        page.setMinimumWidth(PREVIEW_WIDTH + 16)
        copy = button("Copy", lambda: copy_figure(self, self._figure, self.print_style))
        self.save = button("Save…", self._save, "primary", "As PNG at 300 dpi, PDF or SVG")
        buttons = row((self.measures, 1), button("Close", self.reject), copy, self.save)
        self.setLayout(column(self.error, (row((page, 1), side, spacing=16), 1), buttons, spacing=12))
        self.setContentsMargins(18, 16, 18, 14)
        self.resize(1060, 600)
        self.save.setFocus()
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter in a field must not close the dialog

    def _resize(self) -> None:
        size = PRINT_SIZES[str(self.sizes.value())]
        show_number(self.width_cm, size.width)
        self.points.setMaximum(max(self.points.maximum(), size.points))
        show_number(self.points, size.points)
        self._redraw()

    def _retitle(self) -> None:
        self.has_title.setChecked(True)
        self._redraw()

    def _redraw(self) -> None:
        with QSignalBlocker(self.points):
            self.points.setMaximum(largest_points(self.width_cm.value()))
        figure, style, ratio = self._figure, self.print_style, self.devicePixelRatioF()

        def draw(job: Job) -> tuple[PrintedFigure, QImage]:
            printed = PrintedFigure(figure, style)
            zoom = min(LARGEST_ZOOM, PREVIEW_WIDTH / printed.size.width())
            return printed, export.image(printed, UNITS_PER_INCH * zoom * ratio)

        self._worker.start(draw, self._show)

    def _show(self, drawn: tuple[PrintedFigure, QImage]) -> None:
        printed, picture = drawn
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(picture))
        size = printed.size * CM_PER_INCH / UNITS_PER_INCH
        self.measures.setText(f"{size.width():.1f} × {size.height():.1f} cm")
        self.error.set_text("")
        for words in printed.labels:
            if words not in self.labels:
                field = self.labels[words] = QLineEdit(words)
                field.setAccessibleName(f"The label {words}")
                field.setCursorPosition(0)
                field.textEdited.connect(self._redraw)
                self._labels.addWidget(field)
        for words, field in self.labels.items():
            field.setVisible(words in printed.labels)

    def _save(self) -> None:
        finish_typing(self)
        if path := save_figure(self, self._figure, self.print_style, export.FORMATS):
            self.measures.setText(f"Saved {path.name}")
