"""Fills that stay apart without colour: three plain greys, and then hatched ones."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF, QTransform

SPACING, STRIPE = 4.5, 0.7  # pixels
PLAIN = ("#111111", "#b4b4b4", "#7c7c7c", "#484848", "#e0e0e0")  # for marks too thin to hatch


FAINTEST_FILL = "#f9f9f9"  # for the rare actions that are drawn as one


class Hatched(str):
    """A colour, as #rrggbb, with stripes over it at these angles."""

    angles: tuple[int, ...]

    def __new__(cls, ground: str, angles: tuple[int, ...]) -> "Hatched":
        made = super().__new__(cls, ground)
        made.angles = angles
        return made


_ANGLES = ((-45,), (45,), (0, 90), (0,), (45, -45), (90,), (-20,))
_GROUNDS = ("#f0f0f0", "#505050", "#b4b4b4")
# Seven and three have no common factor, so these are every pairing, and neighbours differ in both.
FILLS = ("#333333", "#d6d6d6", "#8a8a8a", *(Hatched(_GROUNDS[n % 3], _ANGLES[n % 7]) for n in range(21)))


def stripes(box: QRectF, angle: int) -> QPainterPath:
    """Enough to cover the box. They line up with those of any other box."""
    turn = QTransform().rotate(angle)
    turned, path = turn.inverted()[0].mapRect(box), QPainterPath()
    for top in np.arange(turned.top() // SPACING * SPACING, turned.bottom(), SPACING).tolist():
        stripe = QRectF(QPointF(turned.left(), top), QPointF(turned.right(), top + STRIPE))
        path.addPolygon(turn.map(QPolygonF(stripe)))
    return path
