"""Tactics by period, who was active when, trends, and which tactic follows which."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QDate, QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDateEdit

from app.panels.answer_view import AnswerTabs, AnswerView
from app.panels.panel import Panel
from app.widgets.controls import Choice, Segmented, steady
from app.widgets.factors import FactorPicker
from app.widgets.layout import row
from app.widgets.text import label
from core.answers.answer import Answer
from core.answers.periods import activity_of, by_period
from core.answers.succession import succession_of
from core.answers.trends import trends_of
from core.answers.variables import asked_factors, caption_of, factor_of, scores_of
from core.explore.calendar import DAY, Calendar, periods_for
from core.tactics.questions import STRATEGIES
from core.tactics.tactics import Tactics

EPOCH = QDate(1970, 1, 1)
PERIODS = {"week": "Weeks", "day": "Days", "part": "Parts of the work"}


class TimePanel(Panel):
    def build(self) -> None:
        self.period, self.own_start = Choice("Periods"), QCheckBox("Each student’s own start")
        self.period.setMinimumContentsLength(14)
        self.start = steady(QDateEdit())
        self._from = label("from", "muted")
        self.start.setCalendarPopup(True)
        self.start.setDisplayFormat("d MMM yyyy")
        self.start.setAccessibleName("Start of the course")
        self.period.chosen.connect(lambda period: self._rescale(period=period))
        self.own_start.clicked.connect(lambda is_own: self._rescale(own_start=is_own))
        self.start.dateChanged.connect(lambda date: self._rescale(start=float(EPOCH.daysTo(date) * DAY)))
        self.tools.addLayout(row(self.period, self._from, self.start, self.own_start))

        self.measure = Segmented("Show", [("Amounts", False), ("Shares", True)])
        self.split = Segmented("Whose", [("All students", False), ("By group", True)])
        self.by = FactorPicker(self.session)
        self.periods = AnswerView(self, "Nothing to follow over time", self._periods, self.measure, self.split, self.by)
        self.order = Choice("Sort students by")
        self.order.setMinimumContentsLength(18)
        self.activity = AnswerView(self, "No activity to show", self._activity, label("Sort by", "muted"), self.order)
        for control, view in ((self.measure, self.periods), (self.split, self.periods), (self.order, self.activity)):
            control.chosen.connect(view.ask)
        self.trends = AnswerView(self, "No trends", lambda: trends_of)
        self.succession = AnswerView(self, "No tactic follows another", lambda: succession_of)
        views = {
            "By period": self.periods,
            "Each student": self.activity,
            "Trends": self.trends,
            "What follows what": self.succession,
        }
        self.tabs = AnswerTabs("Questions about time", views)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        analysis = self.session.analysis
        assert analysis.search
        dataset, before = analysis.search.dataset, self.order.value()
        orders = [*scores_of(dataset), STRATEGIES]
        self.order.set_options((caption_of(name, dataset), name) for name in orders)
        self.order.set_value(before if before in orders else orders[0])
        self.compute(lambda: (periods_for(dataset.actions), analysis.tactics().calendar), self._show_scale)

    def _show_scale(self, found: tuple[tuple[str, ...], Calendar]) -> None:
        periods, calendar = found
        self.period.set_options((PERIODS[period], period) for period in periods)
        self.period.set_value(calendar.period)
        self.own_start.setVisible(calendar.period != "part")
        self.own_start.setChecked(self.session.analysis.questions.time.own_start)
        for widget in (self._from, self.start):
            widget.setVisible(calendar.start_date is not None)
        with QSignalBlocker(self.start):
            self.start.setDate(EPOCH.addDays(int((calendar.start or 0) // DAY)))
        if calendar.period == "part":  # where everyone has the same amount in each
            self.measure.set_value(True)
        self.tabs.refresh()

    def _rescale(self, **changes: Any) -> None:
        self.session.set_questions(time=replace(self.session.analysis.questions.time, **changes))

    def _periods(self) -> Callable[[Tactics], Answer]:
        as_shares, is_split = bool(self.measure.value()), bool(self.split.value())
        self.by.setVisible(is_split)
        return lambda tactics: by_period(tactics, as_shares, asked_factors(tactics)[0] if is_split else None)

    def _activity(self) -> Callable[[Tactics], Answer]:
        name = str(self.order.value())
        if name == STRATEGIES:
            return lambda tactics: activity_of(tactics, factor_of(tactics, name))
        return lambda tactics: activity_of(tactics, (name, scores_of(tactics.dataset)[name]))
