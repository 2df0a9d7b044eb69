"""The unfolding tree, as an icicle: each level splits the one above by the next action."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.parts import symbol_entries
from app.figures.surface import Surface
from app.support.theme import symbol_colours
from core import apa
from core.explore.pattern_counts import PatternCounts
from core.explore.tree import Branch, unfold

LEVEL = 24  # pixels
MARGIN = 56  # for the levels' names


@dataclass(frozen=True, eq=False)
class Icicle(Figure):
    """Its marks lead to the path to zoom to: a branch's own or, for the top bar, the one above."""

    held: PatternCounts
    name: str
    path: tuple[int, ...] = ()
    from_end: bool = False

    @property
    def title(self) -> str:
        return f"How sequences {'end' if self.from_end else 'start'}: {self.name}"

    @property
    def description(self) -> str:
        step = "the action before" if self.from_end else "the next action"
        return (
            f"Each row splits the one above by {step}. A block is as wide as its share of the sequences, and a gap "
            "is where sequences have no further action."
        )

    height = 240

    def draw(self, canvas: Canvas) -> None:
        if not self.held.total:
            canvas.message("No sequence passes these filters.")
            return
        used = np.flatnonzero(self.held.symbol_shares)
        # On a screen a longer key would crowd out the tree, and the tooltips name every block.
        if canvas.surface.is_paper or len(used) <= canvas.height // 16:
            canvas.key(symbol_entries(self.held.alphabet, used))
        branches = unfold(self.held, self.path, self.from_end, max(1, int(canvas.height - 4) // LEVEL - 1))
        root = branches[0]
        scale = (canvas.width - MARGIN - 4) / max(root.count, 1)
        boxes = [
            QRectF(MARGIN + b.before * scale, 2 + (len(b.path) - len(root.path)) * LEVEL, b.count * scale, LEVEL)
            for b in branches
        ]
        summary = canvas.surface.lines(self._summary(root), boxes[0].width() - 8)
        if len(summary) > 1:  # which only happens on paper
            canvas.footnote(self._summary(root))
            summary = []
        canvas.drawing(lambda painter: self._paint(painter, branches, boxes, canvas.surface))
        canvas.write(boxes[0].center(), summary, canvas.theme.text)
        x, y, width = np.array([(box.center().x(), box.center().y(), box.width()) for box in boxes]).T
        canvas.marks(
            x,
            y,
            width=width,
            height=LEVEL,
            tip=lambda index: self._tip(branches[index]),
            target=lambda index: branches[index].path if index else self.path[:-1],
        )

    def _tip(self, branch: Branch) -> str:
        if branch.path == self.path:
            return self._summary(branch) + "\nClick to zoom out" * bool(branch.path)
        symbol = self.held.alphabet.symbols[branch.path[-1]]
        return f"{symbol.letter} ({symbol.name})\n{self._summary(branch)}"

    def _summary(self, branch: Branch) -> str:
        count = apa.counted(branch.count, "sequence")
        if not branch.path:
            return count
        spelled = self.held.alphabet.spell(np.array(branch.path[::-1] if self.from_end else branch.path))
        share = apa.share(branch.count / self.held.total)
        return f"{'Ending' if self.from_end else 'Starting'} with {spelled}: {count} ({share})"

    def _paint(self, painter: QPainter, branches: list[Branch], boxes: list[QRectF], surface: Surface) -> None:
        theme = surface.theme
        alphabet, root, top = self.held.alphabet, branches[0], boxes[0].adjusted(0, 0, -1, -1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.subtle))
        painter.drawRoundedRect(top, 3, 3)
        colours = symbol_colours(alphabet)
        for branch, box in zip(branches[1:], boxes[1:], strict=True):
            colour, letter = surface.fill(colours[branch.path[-1]]), alphabet.letters[branch.path[-1]]
            block = box.adjusted(0, 0, -min(1, box.width() / 3), -1)
            paint.fill_box(painter, block, colour)
            if block.width() > 64:
                letter += f"  {branch.count / root.count:.0%}"
            paint.letter_on(painter, block, colour, letter)
        for depth in range(len(root.path), len(branches[-1].path)):
            name = (f"last − {depth}" if depth else "last") if self.from_end else f"action {depth + 1}"
            at = QPointF(MARGIN - 5, top.center().y() + (depth + 1 - len(root.path)) * LEVEL)
            paint.text(painter, at, name, theme.muted, size=10, anchor=1)
