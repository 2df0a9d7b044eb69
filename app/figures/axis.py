"""One axis of a plot: what it spans, and what is written along it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from app.figures import paint

Tick = tuple[float, str]


class Axis:
    def __init__(self, label: str, has_grid: bool) -> None:
        self.label, self.has_grid = label, has_grid
        self.start, self.end = 0.0, 1.0
        self.is_percent = False  # its values are fractions
        self.is_whole = False  # its values are counts
        self.ticks: list[Tick] | None = None  # None: at round numbers
        self.has_names = False  # its ticks are names, which are wrapped and never left out

    def span(self, start: float, end: float, padding: float = 0) -> None:
        """From left to right, or from the bottom up. `padding` is a part of the span, added at both ends."""
        start, end = (start - 0.5, end + 0.5) if start == end else (start, end)
        self.start, self.end = float(start - padding * (end - start)), float(end + padding * (end - start))

    def span_shares(self, end: float = 1, padding: float = 0) -> None:
        self.is_percent = True
        self.span(0, end, padding)

    def number(self, count: int) -> None:
        """Span the places 0, 1, 2…, and number them from 1."""
        self.span(-0.5, count - 0.5)
        self.ticks = [(place, str(place + 1)) for place in range(count)]

    def name(self, names: Sequence[str], at: Iterable[float]) -> None:
        self.ticks, self.has_names = list(zip(at, names, strict=True)), True

    def along(self, values: ArrayLike) -> np.ndarray:
        """From 0 at its start to 1 at its end."""
        return (np.asarray(values, float) - self.start) / (self.end - self.start)

    def ticks_within(self, pixels: float, is_level: bool) -> list[Tick]:
        """As many as can be written along this length without touching."""
        ticks = self._round_ticks(pixels, is_level) if self.ticks is None else self.ticks
        if self.has_names or len(ticks) < 2:
            return ticks
        places = pixels * self.along([value for value, _ in ticks])
        sizes = np.array([paint.width(text) + 7 if is_level else paint.LINE for _, text in ticks])
        for step in range(1, len(ticks)):
            if (np.abs(np.diff(places[::step])) >= (sizes[::step][1:] + sizes[::step][:-1]) / 2).all():
                return ticks[::step]
        return ticks[:1]

    def _round_ticks(self, pixels: float, is_level: bool) -> list[Tick]:
        low, high = sorted((self.start, self.end))
        least = (high - low) / np.clip(pixels / (50 if is_level else 28), 4.2, 9)
        power = 10.0 ** math.floor(math.log10(least))
        step = max(self.is_whole, next(power * each for each in (1, 2, 2.5, 5, 10) if power * each >= least))
        step = 5 if self.is_whole and step == 2.5 else step
        scale, sign = (100, "%") if self.is_percent else (1, "")
        decimals = len(f"{scale * step:.12f}".rstrip("0").partition(".")[2])
        values = step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [(value, f"{scale * value:z,.{decimals}f}{sign}") for value in values.tolist()]
