"""A figure as a value. The same code draws it for the screen and for paper, on any thread."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from app.figures.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Figure(ABC):
    """All its text is plain. Lengths are in pixels, for lettering that is 11 pixels high."""

    simulated: bool = field(default=False, kw_only=True)  # an export then says so
    height: ClassVar[int] = 300

    @property
    @abstractmethod
    def title(self) -> str:
        """Its caption, its accessible name, and the name of its file."""

    @property
    def description(self) -> str:
        """How to read it, in a sentence or two."""
        return ""

    def height_at(self, width: int) -> int:
        """How tall it should be at this width, without its key."""
        return self.height

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Called afresh whenever the size or the theme changes."""
