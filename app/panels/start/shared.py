"""The tactics of a copy that was shared without any student's data."""

from collections.abc import Callable

from app.figures.hmm_graph import HMMGraph
from app.figures.view import FigureView
from app.widgets.cards import Card
from app.widgets.controls import Choice, button
from core import apa
from core.analysis.model import TacticSet


class SharedTactics(Card):
    def __init__(self, tactics: TacticSet, apply: Callable[[], object]) -> None:
        source = "simulated data" if tactics.simulated else "a class"
        note = (
            f"They were found in {source}, at {tactics.coding.level} level with {tactics.coding.tau_phrase}. This copy "
            "holds no sequences, and a model alone can mislead: apply the tactics to a log to see what each one takes."
        )
        super().__init__(f"This study holds {apa.counted(len(tactics.names), 'tactic')}", note=note)
        self._tactics = tactics
        self.tools.addWidget(button("Apply to a class…", apply, "primary"))
        self.choice = Choice("Tactic", [(f"{index + 1}. {name}", index) for index, name in enumerate(tactics.names)])
        self.choice.chosen.connect(self._show)
        self.graph = FigureView(height=300)
        self.body.addWidget(self.choice)
        self.body.addWidget(self.graph)
        self._show(0)

    def _show(self, index: int) -> None:
        tactics = self._tactics
        hmm = tactics.collection.hmms[index]
        self.graph.show_figure(HMMGraph(hmm, tactics.alphabet, tactics.names[index], simulated=tactics.simulated))
