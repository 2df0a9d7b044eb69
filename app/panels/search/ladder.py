"""The Recommended search as a bar for each number of tactics."""

from dataclasses import dataclass

import numpy as np

from app.figures.base import Canvas, Figure
from app.support.theme import mix
from core import apa
from core.search.model import Candidate
from core.wording import glossary
from core.wording.glossary import Statistic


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
        self._bars(canvas, 0, glossary.FIT_GAIN, gains, chosen, top=max([*gains.values(), 0.01]))
        self._bars(canvas, 1, glossary.REPLICATION, agreements, chosen, top=1)

    def _bars(
        self, canvas: Canvas, row: int, statistic: Statistic, values: dict[int, float], chosen: int | None, top: float
    ) -> None:
        theme, ks = canvas.theme, list(values)
        plot = canvas.plot("Number of tactics" * row, statistic.label, row=row)
        canvas.categories(plot, "bottom", [str(k) for k in self.numbers], 40)
        plot.getAxis("left").setWidth(52)
        plot.setRange(xRange=(-0.5, len(self.numbers) - 0.5), yRange=(0, 1.05 * top), padding=0)
        x, tall = np.array(ks) - self.numbers[0], np.maximum(np.array([values[k] for k in ks]), 0)
        colours = [theme.accent if k == chosen else mix(theme.surface, theme.accent, 0.35) for k in ks]
        canvas.blocks(plot, x, tall / 2, 0.7, tall, colours, [statistic.text(values[k]) for k in ks])
        canvas.marks(
            plot,
            x,
            tall / 2,
            width=0.7,
            height=tall,
            tip=lambda i: f"{apa.counted(ks[i], 'tactic')}: {statistic.phrase(values[ks[i]])}\n{statistic.meaning}",
            target=ks.__getitem__,
        )
