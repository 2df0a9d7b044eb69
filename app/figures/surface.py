"""What a figure is drawn on, a screen or paper, and all that has been drawn there."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtGui import QPainter

from app.figures import greys, paint
from app.figures.marks import Marks
from app.support.theme import GREYSCALE, Theme


@dataclass(eq=False)
class Surface:
    """A screen has a fixed size, and tooltips for what is cut short. Paper grows, so that nothing is."""

    theme: Theme
    is_paper: bool = False
    reworded: Mapping[str, str] = field(default_factory=dict)  # the user's own words for some labels
    results: dict[Hashable, Any] = field(default_factory=dict)  # of slow work, which a redrawing may use again

    drawings: list[Callable[[QPainter], None]] = field(default_factory=list, init=False)
    marks: list[Marks] = field(default_factory=list, init=False)
    labels: dict[str, None] = field(default_factory=dict, init=False)  # each that could be reworded, in order
    lacking: float = field(default=0, init=False)  # how much taller the figure would have to be
    _greys: dict[str, str] = field(default_factory=dict, init=False)

    @property
    def is_grey(self) -> bool:
        return self.theme is GREYSCALE

    def lines(self, label: str, room: float, size: int = paint.SIZE, bold: bool = False, most: int = 1) -> list[str]:
        """A label wrapped to a width of `room`. On a screen it is cut short after `most` lines."""
        if not label:
            return []
        self.labels[label] = None
        lines = paint.wrap(self.reworded.get(label, label), room, size, bold)
        if self.is_paper or len(lines) <= most:
            return lines
        return [*lines[: most - 1], paint.elide(" ".join(lines[most - 1 :]), room, size, bold)]

    def fill(self, colour: str) -> str:
        """For an area. In greyscale each colour gets a grey or a hatching of its own, in order of first use."""
        if not self.is_grey or _is_grey(colour):
            return colour
        return self._greys.setdefault(colour, greys.FILLS[len(self._greys) % len(greys.FILLS)])

    def fill_plainly(self, colours: Sequence[str]) -> None:
        """Give these colours, in greyscale, fills with no hatching. The first five can be told apart."""
        coloured = [colour for colour in colours if not _is_grey(colour)]
        self._greys |= dict(zip(coloured, greys.PLAIN, strict=False))

    def stroke(self, colour: str) -> str:
        """For a line or a point. In greyscale all are dark, and must differ by their place or their shape."""
        return self.theme.accent if self.is_grey and not _is_grey(colour) else colour

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for draw in self.drawings:
            painter.save()
            draw(painter)
            painter.restore()


def _is_grey(colour: str) -> bool:
    return colour[1:3] == colour[3:5] == colour[5:7]
