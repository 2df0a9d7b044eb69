"""The row of filters above the browser."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.widgets.controls import Choice, button
from app.widgets.layout import row
from app.widgets.text import literal, tooltip
from core import apa
from core.explore.motifs import PLACES, Motif
from core.explore.selection import Selection
from core.sequences.alphabet import Alphabet
from core.tactics.tactics import Tactic


class Filters(QWidget):
    changed = Signal()  # by the user
    saved = Signal()  # the pattern is to be a tactic

    def __init__(self) -> None:
        super().__init__()
        self._extra = Selection()  # what a mark asked for that no control here can say
        self.tactic, self.student = Choice("Tactic"), Choice("Student")
        self.where = Choice("Where the pattern lies", ((where.capitalize(), where) for where in PLACES.values()))
        self.where.setMinimumContentsLength(9)
        self.pattern = QLineEdit(clearButtonEnabled=True)
        self.pattern.setAccessibleName("Pattern")
        self.pattern.setToolTip(tooltip("Type letters, such as hhA. ? is any one action, and * any number of them."))
        self.extra = button("", self._drop_extra, tip="This came from the mark you clicked. Click to remove it.")
        self.extra.hide()
        self.save = button(
            "Save as a tactic…", self.saved.emit, tip="Give this pattern a name, and ask every question of it"
        )
        self.save.hide()
        self.pattern.textChanged.connect(lambda text: self.save.setVisible(bool(text.strip())))
        for choice in (self.tactic, self.student, self.where):
            choice.chosen.connect(self.changed)
        self.pattern.textEdited.connect(self.changed)
        self.setLayout(row((self.tactic, 5), (self.student, 2), self.where, (self.pattern, 3), self.save, self.extra))

    def set_tactics(self, tactics: Sequence[Tactic], chosen: int | None) -> None:
        self.tactic.set_options([("All tactics", None), *((tactic.label, tactic.index) for tactic in tactics)])
        self.tactic.set_value(chosen)

    def set_log(self, students: tuple[str, ...], alphabet: Alphabet) -> None:
        self.student.set_options([("All students", None), *((name, index) for index, name in enumerate(students))])
        first, last = alphabet.letters[0], alphabet.letters[-1]
        self.pattern.setPlaceholderText(f"Pattern, such as {last}{first} or {last}*{first}")

    def show_selection(self, selection: Selection) -> None:
        """All that lies behind a mark, so every other filter goes."""
        single = len(selection.students) == 1
        self.student.set_value(selection.students[0] if single else None)
        self.pattern.clear()
        self._set_extra(replace(selection, tactic=None, students=() if single else selection.students))

    def selection(self) -> Selection:
        student = self.student.value()
        students = self._extra.students
        if isinstance(student, int):
            # No student has the number -1: the two filters then have no one in common.
            students = (student if not students or student in students else -1,)
        return replace(self._extra, students=students)

    def motif(self, alphabet: Alphabet) -> Motif:
        return Motif.parse(self.pattern.text(), list(PLACES.values())[self.where.currentIndex()], alphabet)

    def _set_extra(self, extra: Selection) -> None:
        self._extra = extra
        name = extra.label or (apa.counted(len(extra.students), "student") if extra.students else "your selection")
        self.extra.setText(literal(f"Only {name[:40]}{'…' * (len(name) > 40)}  ×"))
        self.extra.setAccessibleName(f"Remove the filter: {name}")
        self.extra.setVisible(bool(extra.students) or extra.patterns is not None or extra.sequences is not None)

    def _drop_extra(self) -> None:
        self._set_extra(Selection())
        self.pattern.setFocus()
        self.changed.emit()
