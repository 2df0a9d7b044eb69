"""Compare groups by anything that is known of students or their work, with no new search."""

from collections.abc import Callable
from functools import partial

from app.panels.answer_view import AnswerTabs, AnswerView
from app.panels.panel import Panel
from app.widgets.controls import Choice, button
from app.widgets.factors import FactorPicker
from app.widgets.file_dialogs import files_to_open
from app.widgets.layout import row
from app.widgets.text import label
from core.answers.agreement import agreement_of
from core.answers.answer import Answer
from core.answers.correlates import correlates_of
from core.answers.groups import GroupAnswer, compare_groups
from core.answers.variables import asked_factors
from core.reading.questions import kept_choices, label_choices, with_groups_from, with_kept
from core.tables.source import SUFFIXES
from core.tactics.tactics import Tactics


class GroupsPanel(Panel):
    def build(self) -> None:
        self.add = button("Add a file…", self._add_file, tip="A table with a row per student and a column of groups")
        self.tools.addWidget(self.add)
        self.by, self.reference = FactorPicker(self.session, offers_second=True), Choice("Reference group")
        self.groups = AnswerView(self, "No groups to compare", self._comparison, self.by)
        self.groups.picture.tools.addLayout(row(label("Reference group"), self.reference))
        self.groups.shown = self._offer_references
        self.groups.remedy = "Add a file with groups…", self._add_file
        self.reference.chosen.connect(self.session.set_references)

        self.add_columns = button("Add the other columns of my files", self._add_columns)
        self.correlates = AnswerView(self, "No variables to look at", lambda: correlates_of, self.add_columns)
        self.labels = Choice("Column of labels")
        self.labels.setPlaceholderText("Choose…")
        self.labels.setMinimumContentsLength(22)
        self.labels.chosen.connect(self._compare_with)
        self.agreement = AnswerView(
            self, "No labels to compare with", lambda: agreement_of, label("Labels in", "muted"), self.labels
        )
        views = {"Compare groups": self.groups, "Every variable": self.correlates, "My own labels": self.agreement}
        self.tabs = AnswerTabs("Questions about groups", views)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        dataset = self.session.dataset
        self.add_columns.setVisible(bool(dataset and kept_choices(dataset)))
        self.labels.set_options((name, name) for name in (label_choices(dataset) if dataset else ()))
        self.labels.set_value(self.session.analysis.questions.labels)
        self.tabs.refresh()

    def _comparison(self) -> Callable[[Tactics], Answer]:
        return lambda tactics: compare_groups(tactics, asked_factors(tactics))

    def _offer_references(self, answer: Answer) -> None:
        assert isinstance(answer, GroupAnswer)
        factor, present = answer.factor, answer.compared.present
        self.reference.set_options((factor.groups.names[group], factor.identities[group]) for group in sorted(present))
        self.reference.set_value(factor.identities[present[0]])

    def _add_file(self) -> None:
        if paths := files_to_open(self, "Add a file with the students' groups", "Tables", SUFFIXES):
            self.session.set_questions(factors=())
            self.session.read_again(partial(with_groups_from, path=paths[0]))

    def _add_columns(self) -> None:
        if dataset := self.session.dataset:
            self.session.read_again(lambda recipe, shelf: with_kept(recipe, kept_choices(dataset)))

    def _compare_with(self, name: str) -> None:
        dataset = self.session.dataset
        if dataset and name not in [column.name for column in dataset.actions.columns]:
            self.session.read_again(lambda recipe, shelf: with_kept(recipe, [name]))
        self.session.set_questions(labels=name)
