"""Who uses which tactics, and when."""

from PySide6.QtWidgets import QTabWidget

from app.panels.panel import Panel
from app.panels.students.each import EachStudentView, MixView
from app.panels.students.together import OutcomeView, ShiftView
from app.panels.students.view import View
from core.explore.selection import Selection
from core.tactics.tactics import Tactics


class StudentsPanel(Panel):
    def build(self) -> None:
        self.mixes, self.each = MixView(self), EachStudentView(self)
        self.shift, self.outcome = ShiftView(self), OutcomeView(self)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the students")
        for view, title in (
            (self.mixes, "Mix of tactics"),
            (self.each, "Each student"),
            (self.shift, "Early to late"),
            (self.outcome, "Against the outcome"),
        ):
            self.tabs.addTab(view, title)
        self._found: Tactics | None = None
        self._wanted: int | None = None  # a student to show as soon as there is something to show
        self.tabs.currentChanged.connect(self._present)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        analysis = self.session.analysis
        assert analysis.search
        self._found = None
        self.tabs.setTabVisible(self.tabs.indexOf(self.outcome), analysis.search.dataset.outcome is not None)
        self.compute(analysis.tactics, self._arrived)

    def reveal(self, request: object) -> None:
        if isinstance(request, Selection) and request.students:
            self._wanted = request.students[0]
            self.tabs.setCurrentWidget(self.each)
            self._present()

    def _arrived(self, tactics: Tactics) -> None:
        self._found = tactics
        self._present()

    def _present(self) -> None:
        view = self.tabs.currentWidget()
        if self._found and isinstance(view, View):
            view.present(self._found)
            if view is self.each and self._wanted is not None:
                self.each.choose(self._wanted)
                self._wanted = None
