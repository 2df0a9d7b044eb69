"""The parts of a figure that can be pointed at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

REACH = 7  # pixels from which a small mark can still be hit


@dataclass(frozen=True, eq=False)
class Marks:
    view_box: pg.ViewBox | None  # whose units the boxes are in; None for pixels
    boxes: np.ndarray  # (marks, 4): the centre's x and y, width and height
    tip: Callable[[int], str]
    target: Callable[[int], object] | None

    def pixels(self) -> np.ndarray:
        return self.boxes if self.view_box is None else to_pixels(self.view_box, self.boxes)


def to_pixels(view_box: pg.ViewBox, boxes: np.ndarray) -> np.ndarray:
    to = view_box.childTransform() * view_box.sceneTransform()
    return boxes * [to.m11(), to.m22(), abs(to.m11()), abs(to.m22())] + [to.dx(), to.dy(), 0, 0]


@dataclass(frozen=True)
class Mark:
    marks: Marks
    index: int

    @property
    def tip(self) -> str:
        return self.marks.tip(self.index)

    @property
    def box(self) -> QRectF:
        """Where it is, in pixels; a point gets a size."""
        x, y, width, height = self.marks.pixels()[self.index]
        width, height = (2 * REACH, 2 * REACH) if width == height == 0 else (width, height)
        return QRectF(x - width / 2, y - height / 2, width, height)


def mark_at(groups: Sequence[Marks], point: QPointF) -> Mark | None:
    """The nearest mark within reach. Of those that overlap, the one added last."""
    best, nearest = None, float(REACH)
    for marks in groups:
        boxes = marks.pixels()
        outside = np.maximum(np.abs(boxes[:, :2] - (point.x(), point.y())) - boxes[:, 2:] / 2, 0)
        distance = np.nan_to_num(np.hypot(*outside.T), nan=np.inf)
        if len(distance) and distance.min() <= nearest:
            nearest = distance.min()
            best = Mark(marks, int(np.flatnonzero(distance == nearest)[-1]))
    return best


def mark_after(groups: Sequence[Marks], mark: Mark | None, step: int) -> Mark | None:
    """The mark `step` places on, in the order they were added, going round at the ends."""
    every = [
        Mark(marks, index) for marks in groups for index in np.flatnonzero(np.isfinite(marks.boxes).all(1)).tolist()
    ]
    if not every:
        return None
    if mark not in every:
        return every[0 if step > 0 else -1]
    return every[(every.index(mark) + step) % len(every)]
