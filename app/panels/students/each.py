"""Students one by one: their mixes side by side, and a table with one student's timeline."""

import numpy as np

from app.figures.students import Mixes, Timeline
from app.panels.panel import Panel
from app.panels.students.view import View
from app.widgets.controls import Choice, button
from app.widgets.layout import column, row
from app.widgets.results import StudentCard
from app.widgets.text import label
from core.answers.students import student_table, timeline
from core.explore.selection import Selection
from core.tactics.tactics import Tactics
from core.wording.table import ResultColumn, ResultTable


class MixView(View):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.order = Choice("Sort students by")
        self.order.setMinimumContentsLength(24)
        self.order.chosen.connect(self._draw)
        self.picture.tools.addLayout(row(label("Sort by"), self.order))
        self.setLayout(column(self.plot))

    def refresh(self) -> None:
        numbers = [each for each in _table_of(self.tactics).columns if each.statistic.numeric]
        varied = [each for each in numbers if len(np.unique(each.values)) > 1] or numbers
        before = self.order.currentIndex()
        self.order.set_options((each.statistic.label, each) for each in varied)
        self.order.setCurrentIndex(before if 0 <= before < self.order.count() else 0)
        self._draw()

    def _draw(self) -> None:
        tactics, by = self.tactics, self.order.value()
        assert isinstance(by, ResultColumn)
        self.draw(Mixes(tactics.sequences.students, tactics, tactics.mix, by, simulated=tactics.simulated))


class EachStudentView(View):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.students = StudentCard()
        self.students.table.row_chosen.connect(self.choose)
        self.students.table.row_opened.connect(self._open)
        self.see_sequences = button("See their sequences", self._open, "link")
        self.picture.tools.addWidget(self.see_sequences)
        self.setLayout(column((self.students, 3), (self.plot, 2), spacing=12))
        self._student = 0

    def refresh(self) -> None:
        table, tactics = _table_of(self.tactics), self.tactics
        self.students.show_students(table, tactics.colours)
        self.picture.sheet.setMinimumHeight(max(150, 56 + 19 * len(tactics)))
        self.choose(self._student if self._student < len(table) else 0)

    def choose(self, student: int) -> None:
        self._student, tactics = student, self.tactics
        if self.students.table.current_row() != student:
            self.students.table.select_row(student)
        name, sequences = tactics.sequences.students[student], timeline(tactics.sequences, student)
        taken_by = tactics.partition.of_sequence[sequences]
        figure = Timeline(
            name, student, tactics, sequences, taken_by, tactics.dataset.in_file_order, simulated=tactics.simulated
        )
        self.draw(figure)

    def _open(self) -> None:
        self.follow(Selection(students=(self._student,)))


def _table_of(tactics: Tactics) -> ResultTable:
    return student_table(tactics.dataset, tactics.partition, tactics.labels)
