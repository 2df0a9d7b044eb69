"""Dropping very short sequences, trimming very long ones, and collapsing repeats."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from app.widgets.controls import show_number, steady
from app.widgets.layout import column, row
from app.widgets.text import label, tooltip
from core.sequences.alphabet import Coding

LONGEST = 1_000_000


class Shaping(QWidget):
    edited = Signal(Coding)

    def __init__(self) -> None:
        super().__init__()
        self._coding = Coding()
        self.collapse = QCheckBox("Count a repeated action once")
        self.collapse.setToolTip(tooltip("aaaH becomes aH. Tactics then differ in what follows what, not in how long."))
        self.collapse.clicked.connect(lambda on: self.edited.emit(replace(self._coding, collapse=on)))
        self.shortest = steady(QSpinBox(minimum=1, maximum=LONGEST, suffix=" actions"))
        self.shortest.setSpecialValueText("Keep all")
        self.shortest.setAccessibleName("Drop sequences shorter than")
        self.shortest.valueChanged.connect(self._set_shortest)
        self.longest = steady(QSpinBox(minimum=0, maximum=LONGEST, suffix=" actions"))
        self.longest.setSpecialValueText("Keep whole")
        self.longest.setAccessibleName("Trim sequences to their first")
        self.longest.valueChanged.connect(self._set_longest)
        limits = (
            row((label(text), 1), field)
            for text, field in (("Drop those under", self.shortest), ("Trim to the first", self.longest))
        )
        self.setLayout(column(*limits, self.collapse))

    def show_coding(self, coding: Coding) -> None:
        self._coding = coding
        self.collapse.setChecked(coding.collapse)
        for field, value in ((self.shortest, coding.shortest), (self.longest, coding.longest or 0)):
            show_number(field, value)

    def _set_shortest(self, shortest: int) -> None:
        longest = self._coding.longest
        self.edited.emit(replace(self._coding, shortest=shortest, longest=longest and max(longest, shortest)))

    def _set_longest(self, longest: int) -> None:
        shortest = min(self._coding.shortest, longest or LONGEST)
        self.edited.emit(replace(self._coding, shortest=shortest, longest=longest or None))
