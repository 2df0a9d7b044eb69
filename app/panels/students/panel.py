"""Who uses which tactics, and which kinds of student there are."""

from app.panels.answer_view import AnswerTabs
from app.panels.panel import Panel
from app.panels.students.each import EachStudentView, MixView
from app.panels.students.strategies import StrategiesView, StrategyOutcomesView
from app.panels.students.together import OutcomeView
from app.panels.students.view import View
from core.explore.selection import Selection
from core.tactics.tactics import Tactics


class StudentsPanel(Panel):
    def build(self) -> None:
        self.mixes, self.each = MixView(self), EachStudentView(self)
        self.outcome = OutcomeView(self)
        self.strategies = StrategiesView(self)
        self.compared = StrategyOutcomesView(self)
        views = {
            "Mix of tactics": self.mixes,
            "Each student": self.each,
            "Against the outcome": self.outcome,
            "Strategies": self.strategies,
            "Strategies compared": self.compared,
        }
        self.tabs = AnswerTabs("Views of the students", views)
        self._found: Tactics | None = None
        self._wanted: int | None = None  # a student to show as soon as there is something to show
        self.tabs.currentChanged.connect(self._present)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        analysis = self.session.analysis
        assert analysis.search
        self._found = None
        for view in (self.outcome, self.compared):
            self.tabs.setTabVisible(self.tabs.indexOf(view), analysis.search.dataset.outcome is not None)
        self.compute(analysis.tactics, self._arrived)

    def reveal(self, request: object) -> None:
        if isinstance(request, Selection) and request.students:
            self._wanted = request.students[0]
            self.tabs.setCurrentWidget(self.each)
            self._present()

    def _arrived(self, tactics: Tactics) -> None:
        self._found = tactics
        self.tabs.refresh()
        self._present()

    def _present(self) -> None:
        view = self.tabs.currentWidget()
        if self._found and isinstance(view, View):
            view.present(self._found)
            if view is self.each and self._wanted is not None:
                self.each.choose(self._wanted)
                self._wanted = None
