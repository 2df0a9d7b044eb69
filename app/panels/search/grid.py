"""The search as a grid: a cell for each number of tactics and of states."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.support.theme import Theme, ink, mix
from core.search.model import Candidate, Ranking
from core.wording import glossary

MERITS = {
    "replication": (glossary.BIC, "lower"),  # which only a ladder has
    "fit": (glossary.BIC, "lower"),
    "adjusted_r2": (glossary.ADJUSTED_R2, "higher"),
    "extended_bic": (glossary.EXTENDED_BIC, "lower"),
}
_LEFT, _TOP = 48, 40


@dataclass(frozen=True, eq=False)
class SearchGrid(Figure):
    hmms: range
    states: range
    ranking: Ranking
    candidates: tuple[Candidate, ...]  # best first
    merits: tuple[float, ...]  # the figure that each was ranked by
    blank: str  # what an empty cell means

    @property
    def title(self) -> str:
        return "Collections found, by tactics and states"

    @property
    def description(self) -> str:
        statistic, better = MERITS[self.ranking]
        return f"Each cell gives the {statistic.label} of its highest-ranked collection; {better} is better."

    def draw(self, canvas: Canvas) -> None:
        ks, ns = self.hmms, self.states
        best = {(found.k, found.n): (rank, found) for rank, found in reversed(list(enumerate(self.candidates)))}
        canvas.footnote(self.description + (f" Empty cells: {self.blank}." if len(best) < len(ks) * len(ns) else ""))
        width, height = (canvas.width - _LEFT - 4) / len(ks), min(80, (canvas.height - _TOP - 4) / len(ns))
        cells = {
            (k, n): QRectF(_LEFT + column * width, _TOP + line * height, width, height).adjusted(2, 2, -2, -2)
            for line, n in enumerate(ns)
            for column, k in enumerate(ks)
        }
        canvas.drawing(lambda painter: self._paint(painter, canvas.theme, cells, best))
        found = [(cells[key].center(), *best[key]) for key in cells if key in best]
        canvas.marks(
            [centre.x() for centre, _, _ in found],
            [centre.y() for centre, _, _ in found],
            width=width - 4,
            height=height - 4,
            tip=lambda i: f"Rank {found[i][1] + 1} of {len(self.candidates)}. Click to explore this collection.",
            target=lambda i: found[i][2].number,
        )

    def _paint(
        self,
        painter: QPainter,
        theme: Theme,
        cells: dict[tuple[int, int], QRectF],
        best: dict[tuple[int, int], tuple[int, Candidate]],
    ) -> None:
        statistic, _ = MERITS[self.ranking]
        whole = cells[min(cells)] | cells[max(cells)]
        paint.text(painter, QPointF(whole.center().x(), 9), "Tactics (k)", theme.text, size=12)
        painter.save()
        painter.rotate(-90)
        paint.text(painter, QPointF(-whole.center().y(), 10), "States (n)", theme.text, size=12)
        painter.restore()
        for (k, n), cell in cells.items():
            if n == self.states[0]:
                paint.text(painter, QPointF(cell.center().x(), _TOP - 10), str(k), theme.muted)
            if k == self.hmms[0]:
                paint.text(painter, QPointF(_LEFT - 12, cell.center().y()), str(n), theme.muted)
            rank, found = best.get((k, n), (0, None))
            strength = 1 if rank == 0 else 0.14 + 0.36 * (1 - rank / len(self.candidates)) ** 2
            fill = mix(theme.surface, theme.accent, strength) if found else theme.surface
            painter.setPen(QPen(QColor(fill if found else theme.border), 1, Qt.PenStyle.DashLine))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(cell, 6, 6)
            if found:
                words, top = statistic.text(self.merits[rank]), rank == 0
                size = max(7, min(12, int(12 * (cell.width() - 6) / paint.width(words, 12, top))))
                paint.text(painter, cell.center() + QPointF(0, 7 * top), words, ink(fill), size=size, bold=top)
                if top:
                    paint.text(painter, cell.center() - QPointF(0, 8), "Rank 1", ink(fill))
