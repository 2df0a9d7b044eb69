"""Which action follows which, and how that differs between groups."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from app.panels.answer_view import AnswerTabs, AnswerView
from app.panels.panel import Panel
from app.widgets.controls import Choice, Segmented
from app.widgets.factors import FactorPicker
from app.widgets.text import label
from core.answers.answer import Answer
from core.answers.networks import DifferenceAnswer, difference_of, networks_of
from core.answers.variables import asked_factors, factor_of
from core.tactics.questions import STRATEGIES
from core.tactics.tactics import Tactics

PARTS = ("The whole log", ""), ("Each tactic", "tactic"), ("Each strategy", "strategy"), ("Each group", "group")


class NetworksPanel(Panel):
    def build(self) -> None:
        self.paced = QCheckBox("Tell quick from slow")
        self.tools.addWidget(self.paced)
        self.parts, self.by = Segmented("Networks of", PARTS), FactorPicker(self.session)
        self.networks = AnswerView(self, "No network", self._networks, self.parts, self.by)
        self.parts.chosen.connect(self.networks.ask)

        self.between, self.sides = FactorPicker(self.session), (Choice("First group"), Choice("Reference group"))
        controls = self.between, self.sides[0], label("against", "muted"), self.sides[1]
        self.difference = AnswerView(self, "No groups to compare", self._difference, *controls)
        self.difference.shown = self._offer_groups
        for side in self.sides:
            side.setMinimumContentsLength(16)
        self.sides[0].chosen.connect(lambda groups: self.session.set_questions(compared=groups[0]))
        self.sides[1].chosen.connect(self.session.set_references)
        self.tabs = AnswerTabs(
            "Networks", {"Networks": self.networks, "The difference between two groups": self.difference}
        )
        self.paced.clicked.connect(self.tabs.refresh)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        assert self.session.search
        self.paced.setVisible(any(symbol.band for symbol in self.session.search.sequences.alphabet.symbols))
        self.tabs.refresh()

    def _networks(self) -> Callable[[Tactics], Answer]:
        parts, paced = str(self.parts.value()), self.paced.isChecked()
        self.by.setVisible(parts == "group")
        if parts == "group":
            return lambda tactics: networks_of(tactics, asked_factors(tactics)[0], paced)
        return lambda tactics: networks_of(
            tactics, factor_of(tactics, STRATEGIES) if parts == "strategy" else parts, paced
        )

    def _difference(self) -> Callable[[Tactics], Answer]:
        paced = self.paced.isChecked()
        return lambda tactics: difference_of(tactics, asked_factors(tactics)[0], paced)

    def _offer_groups(self, answer: Answer) -> None:
        assert isinstance(answer, DifferenceAnswer)
        identities = dict(zip(answer.factor.groups.names, answer.factor.identities, strict=True))
        first, reference = (network.name for network in answer.networks)
        self.sides[0].set_options((name, identities[name]) for name in answer.groups if name != reference)
        self.sides[1].set_options((name, identities[name]) for name in answer.groups)
        for side, name in zip(self.sides, (first, reference), strict=True):
            side.set_value(identities[name])
