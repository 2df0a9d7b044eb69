"""Kinds of student: a card for each, and how they compare on an outcome."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout

from app.figures.stacks import StrategyProfiles
from app.figures.view import FigureView
from app.panels.answer_view import AnswerView
from app.panels.panel import Panel
from app.widgets.cards import Card
from app.widgets.controls import Choice, button
from app.widgets.layout import STRETCH, clear, row
from app.widgets.list_dialogs import ask_text
from app.widgets.text import label
from core import apa
from core.answers.answer import Answer
from core.answers.strategies import NEVER_ACTED, StrategyAnswer, strategies_of, strategies_on
from core.answers.strategy_names import strategy_sizes
from core.answers.variables import scores_of
from core.explore.selection import Selection
from core.search.strategies import MOST_STRATEGIES
from core.tactics.questions import StrategyName
from core.tactics.tactics import Tactics


class StrategiesView(AnswerView):
    def __init__(self, panel: Panel) -> None:
        self.number = Choice(
            "Number of strategies", [("Recommended", None), *((str(k), k) for k in range(2, MOST_STRATEGIES + 1))]
        )
        super().__init__(panel, "No strategies", self._strategies, label("How many", "muted"), self.number)
        self._session, self._grid = panel.session, QGridLayout()
        self.number.chosen.connect(lambda number: self._session.set_questions(strategies=number))
        self._grid.setSpacing(10)
        self.parts.insertLayout(1, self._grid)
        self.kinds: list[Card] = []
        self.shown = self._show_cards

    def draw(self, figure: object) -> None:
        super().draw(None)  # each card has its own

    def _strategies(self) -> Callable[[Tactics], Answer]:
        self.number.set_value(self._session.analysis.questions.strategies)
        return strategies_of

    def _show_cards(self, answer: Answer) -> None:
        assert isinstance(answer, StrategyAnswer)
        clear(self._grid)
        self.kinds = [self._card(answer, index) for index in range(len(answer.profiles))]
        if answer.never_acted:
            text = "They are in the scores but not in the log. If that is unexpected, look at the ids under Data."
            self.kinds.append(
                Card(NEVER_ACTED, label(text, wrap=True), STRETCH, note=apa.counted(answer.never_acted, "student"))
            )
        for place, card in enumerate(self.kinds):
            self._grid.addWidget(card, *divmod(place, 2))
            self._grid.setColumnStretch(place % 2, 1)

    def _card(self, answer: StrategyAnswer, index: int) -> Card:
        picture, students = FigureView(height=210), answer.tactics.sequences.students
        picture.show_figure(StrategyProfiles(answer, index, simulated=answer.tactics.simulated))
        picture.activated.connect(partial(self._session.go, "sequences"))
        picture.heading.setText(apa.counted(strategy_sizes(answer.tactics)[index], "student"))
        typical = (
            button(students[each][:18], partial(self._session.go, "students", Selection(students=(each,))), "link")
            for each in answer.typical[index]
        )
        card = Card(answer.strategies.names[index], picture, row(label("Typical:", "muted"), *typical, STRETCH))
        card.tools.addWidget(button("Rename…", partial(self._rename, answer, index), "link"))
        return card

    def _rename(self, answer: StrategyAnswer, index: int) -> None:
        old, sizes = answer.strategies.names[index].partition(". ")[2], strategy_sizes(answer.tactics)
        if name := ask_text(self, "Name this strategy", "It is used in every view, and the report.", old):
            others = (
                each
                for each in self._session.analysis.questions.strategy_names
                if (each.index, each.sizes) != (index, sizes)
            )
            names = *others, StrategyName(name, index, sizes)
            self._session.set_questions("naming of a strategy", strategy_names=names)


class StrategyOutcomesView(AnswerView):
    def __init__(self, panel: Panel) -> None:
        self.score = Choice("Compare on")
        self.score.setMinimumContentsLength(18)
        super().__init__(panel, "No strategies to compare", self._comparison, label("Compare on", "muted"), self.score)
        self._session = panel.session
        self.score.chosen.connect(self.ask)

    def _comparison(self) -> Callable[[Tactics], Answer]:
        assert self._session.search
        scores, before = scores_of(self._session.search.dataset), self.score.currentText()
        name = before if before in scores else next(iter(scores))
        self.score.set_options((each, each) for each in scores)
        self.score.set_value(name)
        return lambda tactics: strategies_on(tactics, name, scores[name])
