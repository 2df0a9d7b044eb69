"""The Recommended search as a bar for each number of tactics."""

from dataclasses import dataclass

import numpy as np

from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.support.theme import mix
from core import apa
from core.search.model import Candidate
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultColumn


@dataclass(frozen=True, eq=False)
class SearchLadder(Figure):
    """A mark's target is the number of its collection."""

    numbers: range  # of tactics
    candidates: tuple[Candidate, ...]

    title = "Collections found, by number of tactics"
    description = "More tactics always fit better. The darker bar is the most that are distinct and replicate."

    def draw(self, canvas: Canvas) -> None:
        canvas.footnote(self.description)
        rungs = {each.k: each.rung for each in self.candidates if each.rung}
        gains = {k: max(0.0, rung.gain) for k, rung in rungs.items()}
        agreements = {k: rung.replication.rand_index for k, rung in rungs.items() if rung.replication and k > 1}
        chosen = next((k for k, rung in rungs.items() if rung.reason), None)
        upper, lower = canvas.panels(["", ""], columns=1)
        self._bars(upper, "", glossary.FIT_GAIN, gains, chosen, top=max([*gains.values(), 0.01]))
        self._bars(lower, "Number of tactics", glossary.REPLICATION, agreements, chosen, top=1)

    def _bars(
        self,
        canvas: Canvas,
        across: str,
        statistic: Statistic,
        values: dict[int, float],
        chosen: int | None,
        top: float,
    ) -> None:
        theme, ks = canvas.theme, list(values)
        plot = canvas.plot(across, statistic.label)
        plot.indent, plot.x.ticks = 60, list(enumerate(map(str, self.numbers)))
        plot.x.span(-0.5, len(self.numbers) - 0.5)
        plot.y.span(0, 1.05 * top)
        x, tall = np.array(ks) - self.numbers[0], np.maximum(np.array([values[k] for k in ks]), 0)
        colours = [theme.accent if k == chosen else mix(theme.surface, theme.accent, 0.35) for k in ks]
        figures = ResultColumn(statistic, list(values.values()))
        plot.letters(x, tall / 2, 0.7, tall, colours, list(map(figures.text, range(len(ks)))), on_every=True)
        plot.marks(
            x,
            tall / 2,
            width=0.7,
            height=tall,
            tip=lambda i: f"{apa.counted(ks[i], 'tactic')}: {statistic.phrase(values[ks[i]])}\n{statistic.meaning}",
            target=ks.__getitem__,
        )
