"""Who uses which tactics, and when."""

from PySide6.QtWidgets import QTabWidget

from app.panels.panel import Panel
from app.panels.students.each import EachStudentView, MixView
from app.panels.students.together import GroupsView, OutcomeView, ShiftView
from app.panels.students.view import Shown, View
from core.explore.selection import Selection


class StudentsPanel(Panel):
    def build(self) -> None:
        self.mixes, self.each = MixView(self), EachStudentView(self)
        self.shift, self.outcome, self.groups = ShiftView(self), OutcomeView(self), GroupsView(self)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the students")
        for view, title in (
            (self.mixes, "Mix of tactics"),
            (self.each, "Each student"),
            (self.shift, "Early to late"),
            (self.outcome, "Against the outcome"),
            (self.groups, "Groups"),
        ):
            self.tabs.addTab(view, title)
        self._found: Shown | None = None
        self._wanted: int | None = None  # a student to show as soon as there is something to show
        self.tabs.currentChanged.connect(self._present)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        study = self.session.study
        self._found = None
        self.tabs.setTabVisible(self.tabs.indexOf(self.outcome), study.results()[0].dataset.outcome is not None)
        self.compute(lambda: Shown.of(study), self._arrived)

    def reveal(self, request: object) -> None:
        if isinstance(request, Selection) and request.students:
            self._wanted = request.students[0]
            self.tabs.setCurrentWidget(self.each)
            self._present()

    def _arrived(self, shown: Shown) -> None:
        self._found = shown
        self._present()

    def _present(self) -> None:
        view = self.tabs.currentWidget()
        if self._found and isinstance(view, View):
            view.present(self._found)
            if view is self.each and self._wanted is not None:
                self.each.choose(self._wanted)
                self._wanted = None
