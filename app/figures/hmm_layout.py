"""Where the states, arrows and numbers of an HMM's graph go, in pixels. Points are complex numbers, y downwards."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.hmm.model import HMM

ArrowKind = Literal["move", "start", "end"]
SMALLEST, LARGEST = 20, 56  # the radius of a state
FEWEST = 0.01  # uses per sequence, below which not even a main way is drawn
STUB = 24  # the length of a start or end arrow
LOOP = 13  # the radius of a self-loop
ALONG = np.linspace(0, 1, 33)
AROUND = np.exp(2j * np.pi * np.arange(24) / 24)
LABEL_SIZES = {"move": 24 + 13j, "start": 30 + 26j, "end": 28 + 26j}


@dataclass(frozen=True, eq=False)
class Arrow:
    kind: ArrowKind
    source: int  # a start arrow's source, and an end arrow's target, is its own state
    target: int
    probability: float
    points: np.ndarray
    label: complex


@dataclass(frozen=True, eq=False)
class Layout:
    centres: np.ndarray
    radius: float
    arrows: tuple[Arrow, ...]


def faintest(hmm: HMM) -> float:
    return 0.05 if hmm.states <= 4 else 0.1


def drawn(hmm: HMM) -> np.ndarray:
    """Which moves get an arrow, from row to column, with one more row for the start and column for the end.

    Besides the likely ones, each state keeps its main way in and out, and its busiest tie to another state.
    A state that is seldom left would otherwise look like an island.
    """
    moves = _moves(hmm)
    visits = np.linalg.solve(np.eye(hmm.states) - 0.99 * hmm.transition.T, hmm.start)
    traffic = moves * np.append(visits, 1)[:, None]
    np.fill_diagonal(traffic, 0)
    main = (traffic == traffic.max(axis=0)) | (traffic == traffic.max(axis=1, keepdims=True))
    shown = (moves >= faintest(hmm)) | (main & (traffic >= FEWEST))
    between = traffic[:-1, :-1]
    for state in range(hmm.states):
        touching = np.zeros_like(between)
        touching[state], touching[:, state] = between[state], between[:, state]
        if touching.max() >= FEWEST and not (shown[:-1, :-1] & (touching > 0)).any():
            shown[:-1, :-1] |= touching == touching.max()
    return shown


def _moves(hmm: HMM) -> np.ndarray:
    end = np.zeros(hmm.states) if hmm.end is None else hmm.end
    return np.vstack([np.column_stack([hmm.transition, end]), np.append(hmm.start, 0)])


def ring(moves: np.ndarray) -> np.ndarray:
    """States on the unit circle, the first at the left, and those with likely moves between them side by side."""
    import networkx as nx

    states, order = len(moves), list(range(len(moves)))
    if states > 3:
        apart = 3 - moves - moves.T
        np.fill_diagonal(apart, 0)
        order = nx.approximation.greedy_tsp(nx.from_numpy_array(apart), source=0)[:-1]
    places = nx.circular_layout(order)
    points = -np.array([complex(*places[state]) for state in range(states)])
    if states > 1 and states % 2:  # with a state at the very top, the ring is symmetric
        points *= -1j / points[points.imag.argmin()]
    return points.round(4)


def lay_out(hmm: HMM, width: int, height: int) -> Layout:
    centres, radius = _fit(ring(hmm.transition), width, height)
    page = _Page(width, height, centres, radius)
    shown, probabilities = drawn(hmm), _moves(hmm)
    moves = [(i, j) for i, j in np.argwhere(shown[:-1, :-1]).tolist() if i != j]
    moves.sort(key=lambda move: -hmm.transition[move])
    curves = [page.curve(i, j, mutual=(j, i) in moves) for i, j in moves]
    arrows = []
    for state in range(hmm.states):
        own: dict[ArrowKind, tuple[int, int]] = {"move": (state, state), "start": (-1, state), "end": (state, -1)}
        for kind, cell in own.items():
            if shown[cell]:
                arrows.append(Arrow(kind, state, state, probabilities[cell], *page.attach(state, kind)))
    for (i, j), points in zip(moves, curves, strict=True):
        arrows.append(Arrow("move", i, j, hmm.transition[i, j], points, page.label(points)))
    return Layout(centres, radius, tuple(arrows))


def _fit(places: np.ndarray, width: int, height: int) -> tuple[np.ndarray, float]:
    """Stretch the ring over the page, with states as large as leaves room for the arrows between them."""

    def spread(values: np.ndarray, size: float, room: float) -> np.ndarray:
        return size / 2 + (values - (values.min() + values.max()) / 2) / (np.ptp(values) or 1) * max(room, 0)

    for radius in range(min(max(height // 2 - 50, SMALLEST), LARGEST), SMALLEST - 1, -2):
        across = min(width - 2 * (radius + 60), 120 * len(places))
        down = min(height - 2 * (radius + 36), across)
        centres = spread(places.real, width, across) + 1j * spread(places.imag, height, down)
        gaps = np.abs(centres[:, None] - centres)[np.triu_indices(len(places), 1)]
        too_flat = len(places) > 2 and down < radius + 44  # arrows would pass under the top state
        if gaps.min(initial=np.inf) >= 2 * radius + 50 and not too_flat:
            break
    return centres, radius


class _Page:
    """Puts each thing where it covers the least of what is there already."""

    def __init__(self, width: int, height: int, centres: np.ndarray, radius: float) -> None:
        self.width, self.height, self.centres, self.radius = width, height, centres, radius
        self.lines = np.empty(0, complex)
        self.words = np.empty(0, complex)

    def curve(self, source: int, target: int, mutual: bool) -> np.ndarray:
        start, end = self.centres[source], self.centres[target]
        # Arrows both ways each bend to their own left, unless a state is in the way.
        liked = [0.2, 0.3, 0.42, 0.12, 0, -0.08] if mutual else [0.1, -0.1, 0.22, -0.22]
        bends = np.array([*liked, 0.36, -0.36])[:, None]
        middle = (start + end) / 2 - 1j * bends * (end - start)
        fine = np.linspace(0, 1, 200)
        options = []
        for points in (1 - fine) ** 2 * start + 2 * fine * (1 - fine) * middle + fine**2 * end:
            clear = points[np.minimum(np.abs(points - start), np.abs(points - end)) >= self.radius + 2]
            clear = clear if len(clear) > 1 else points  # on a page too small for them, states touch
            options.append(np.interp(ALONG, np.linspace(0, 1, len(clear)), clear))
        curves = np.array(options)
        others = np.delete(self.centres, [source, target])
        cost = 10 * _near(curves, others, self.radius + 9) + self._outside(curves) + _near(curves, self.lines, 7) / 4
        chosen = curves[(cost + np.arange(len(curves)) / 2).argmin()]
        self.lines = np.append(self.lines, chosen)
        return chosen

    def attach(self, state: int, kind: ArrowKind) -> tuple[np.ndarray, complex]:
        """A self-loop, or a start or end arrow, and the place of its label."""
        rim, size = self.radius + 2, LABEL_SIZES[kind]
        if kind == "move":
            middle = rim + 0.6 * LOOP
            sweep = np.arccos((rim**2 - middle**2 - LOOP**2) / (2 * middle * LOOP))  # to where it meets the state
            shape = middle + LOOP * np.exp(1j * sweep * (2 * ALONG - 1))
        else:
            shape = rim + STUB * (ALONG if kind == "end" else 1 - ALONG)
        curves = self.centres[state] + AROUND[:, None] * shape
        clearance = np.hypot(AROUND.real * size.real, AROUND.imag * size.imag) / 2 + 5
        labels = self.centres[state] + AROUND * (np.abs(shape).max() + clearance)
        boxes = _box(labels, size)
        whole = np.hstack([curves[:, ::3], boxes])
        liked = {"move": -1j, "start": -1, "end": 0.6 + 0.8j}[kind]
        cost = self._crowding(whole, np.delete(self.centres, state), 14) + np.abs(AROUND - liked) / 3
        best = cost.argmin()
        self.lines = np.append(self.lines, curves[best])
        self.words = np.append(self.words, boxes[best])
        return curves[best], labels[best]

    def label(self, points: np.ndarray) -> complex:
        """Near the middle of its arrow: beside it or, where arrows cross and that would be unclear, on it."""
        at = np.array([15, 12, 18, 9, 21, 6, 24])
        normal = -1j * np.exp(1j * np.angle(points[at + 1] - points[at - 1]))
        size = LABEL_SIZES["move"]
        offset = normal * (np.abs(normal.real) * size.real / 2 + np.abs(normal.imag) * size.imag / 2 + 4)
        labels = np.column_stack([points[at] + offset, points[at] - offset]).ravel()
        if len(self.centres) > 3 and abs(points[-1] - points[0]) > 90:
            labels = points[at]
        boxes = _box(labels, size)
        cost = self._crowding(boxes, self.centres, 6, ignoring=points) + np.arange(len(labels)) / 20
        self.words = np.append(self.words, boxes[cost.argmin()])
        return labels[cost.argmin()]

    def _crowding(
        self, options: np.ndarray, states: np.ndarray, gap: float, ignoring: np.ndarray | None = None
    ) -> np.ndarray:
        lines = self.lines if ignoring is None else self.lines[~np.isin(self.lines, ignoring)]
        covered = _near(options, states, self.radius + 4) + _near(options, self.words, 8)
        return self._outside(options) + 5 * covered + _near(options, lines, gap)

    def _outside(self, options: np.ndarray) -> np.ndarray:
        x, y = options.real, options.imag
        return 50 * ((x < 0) | (x > self.width) | (y < 0) | (y > self.height)).sum(axis=1)


def _box(centres: np.ndarray, size: complex) -> np.ndarray:
    """Nine points that stand for a label at each centre."""
    steps = np.array([-0.5, 0, 0.5])
    return centres[:, None] + (steps[:, None] * size.real + 1j * steps * size.imag).ravel()


def _near(options: np.ndarray, things: np.ndarray, distance: float) -> np.ndarray:
    """For each row of points, how many lie within `distance` of any of the things."""
    middle = options.mean()
    things = things[np.abs(things - middle) < np.abs(options - middle).max() + distance]
    dx, dy = options.real[:, :, None] - things.real, options.imag[:, :, None] - things.imag
    return (dx * dx + dy * dy < distance**2).any(axis=2).sum(axis=1)
