"""What the views of students have in common."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtWidgets import QWidget

from app.figures.base import Figure
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.widgets.cards import Card
from app.widgets.results import lay_out_now
from app.widgets.text import label
from core.analysis.model import Analysis
from core.answers.students import mix, student_table
from core.explore.selection import Selection
from core.search.model import Candidate, Partition
from core.search.partition import partition
from core.study.model import Study
from core.tactics.tactics import Tactic, tactics_of
from core.wording.table import ResultTable


@dataclass(frozen=True, eq=False)
class Shown:
    """The collection on show, and how its tactics are shared out among the students."""

    analysis: Analysis
    candidate: Candidate
    tactics: tuple[Tactic, ...]
    partition: Partition
    mix: np.ndarray
    table: ResultTable  # a row per student

    @classmethod
    def of(cls, study: Study) -> "Shown":
        analysis, candidate = study.results()
        tactics, taken = (
            tactics_of(analysis, candidate, study.notes),
            partition(candidate.collection, analysis.sequences),
        )
        table = student_table(analysis.dataset, taken, [tactic.label for tactic in tactics])
        return cls(analysis, candidate, tactics, taken, mix(taken), table)

    @property
    def labels(self) -> list[str]:
        return [tactic.label for tactic in self.tactics]

    @property
    def students(self) -> tuple[str, ...]:
        return self.analysis.dataset.actions.students

    @property
    def simulated(self) -> bool:
        return self.analysis.dataset.simulated


class View(QWidget):
    """One tab. It is filled only while it is the one on top, and its picture's marks lead to Sequences."""

    shown: Shown

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel = panel
        self._presented: Shown | None = None
        self.picture = FigureView(height=250)
        self.picture.activated.connect(self.follow)
        self._caption = label(role="caption", wrap=True)
        self.plot = Card("", (self.picture, 1), self._caption)
        self.setContentsMargins(0, 10, 0, 0)

    def present(self, shown: Shown) -> None:
        if shown is not self._presented:
            self.shown = self._presented = shown
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def draw(self, figure: Figure) -> None:
        self.picture.heading.setText(figure.title)
        self.picture.show_figure(figure)
        self._caption.setText(figure.description)
        lay_out_now(self.picture)

    def follow(self, selection: Selection) -> None:
        # A share can be made wholly of parts of sequences that other tactics hold. Those are then the rows behind it.
        if selection.students and not self.shown.partition.counts[list(selection.students), selection.tactic].any():
            selection = replace(selection, tactic=None)
        self.panel.session.go("sequences", selection)
