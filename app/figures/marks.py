"""The parts of a figure that can be pointed at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

REACH = 7  # pixels from which a small mark can still be hit


@dataclass(frozen=True, eq=False)
class Marks:
    """Each has a plain-text `tip`. Clicking it, or Enter, hands its `target` to the panel."""

    boxes: np.ndarray  # (marks, 4): the centre's x and y, width and height
    to_pixels: Callable[[np.ndarray], np.ndarray]  # from the units that the boxes are in
    tip: Callable[[int], str]
    target: Callable[[int], object] | None  # None only where there are no data behind the figure

    def pixels(self) -> np.ndarray:
        return self.to_pixels(self.boxes)


def boxes_of(x: ArrayLike, y: ArrayLike, width: ArrayLike, height: ArrayLike) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, (x, y, width, height)))).astype(float)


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
