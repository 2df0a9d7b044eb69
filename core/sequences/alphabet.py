"""Symbols: an action's type together with how long it took."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.data.actions import Actions, ActionType, Level
from core.errors import InputError, Remedy

BANDS = {0: ("",), 1: ("short", "long"), 2: ("short", "medium", "long")}


@dataclass(frozen=True)
class Coding:
    """How actions become sequences of symbols."""

    level: Level | None = None  # None: the finest the log has
    tau: tuple[float, ...] = (6.0,)  # seconds: none ignores durations, two make three bands
    type_tau: tuple[tuple[str, tuple[float, ...]], ...] = ()  # by name, the action types with a τ of their own
    collapse: bool = False  # a run of one symbol counts once
    shortest: int = 1  # shorter sequences are dropped
    longest: int | None = None  # longer ones keep only their beginning

    def __post_init__(self) -> None:
        for tau in (self.tau, *dict(self.type_tau).values()):
            if len(tau) not in BANDS or not all(low < high for low, high in pairwise([0, *tau, np.inf])):
                raise InputError("τ must be a number of seconds above 0, or two such numbers with the smaller first.")
        if not 1 <= self.shortest <= (self.shortest if self.longest is None else self.longest):
            raise InputError("The shortest sequence must have 1 action or more, and no more than the longest.")

    def shaped_like(self, other: "Coding") -> "Coding":
        """With the other's way of collapsing, dropping and trimming sequences."""
        return replace(self, collapse=other.collapse, shortest=other.shortest, longest=other.longest)

    def with_types_renamed(self, names: Mapping[str, str]) -> "Coding":
        """Return it with each action type's own τ under the type's new name, where `names` gives one."""
        return replace(self, type_tau=tuple((names.get(name, name), tau) for name, tau in self.type_tau))

    def tau_of(self, action_type: ActionType) -> tuple[float, ...]:
        return dict(self.type_tau).get(action_type.name, self.tau)

    @property
    def tau_text(self) -> str:
        def seconds(tau: tuple[float, ...]) -> str:
            return " and ".join(f"{cut:g}" for cut in tau) + " s" if tau else "none"

        return ", ".join([seconds(self.tau), *(f"{name} {seconds(tau)}" for name, tau in self.type_tau)])

    @property
    def tau_phrase(self) -> str:
        return f"τ = {self.tau_text}" if self.tau or self.type_tau else "time ignored"


@dataclass(frozen=True)
class Symbol:
    type: ActionType
    band: str  # "short", "medium", "long", or "" where durations are ignored

    @property
    def letter(self) -> str:
        letter = self.type.letter
        return {"short": letter, "medium": letter + "~"}.get(self.band, letter.upper())

    @property
    def name(self) -> str:
        return f"{self.band} {self.type.name}".strip()


@dataclass(frozen=True)
class Alphabet:
    symbols: tuple[Symbol, ...]

    @classmethod
    def of(cls, types: Iterable[ActionType], coding: Coding) -> "Alphabet":
        return cls(tuple(Symbol(kind, band) for kind in types for band in BANDS[len(coding.tau_of(kind))]))

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def letters(self) -> tuple[str, ...]:
        return tuple(symbol.letter for symbol in self.symbols)

    def spell(self, symbols: np.ndarray) -> str:
        return "".join([self.letters[symbol] for symbol in symbols.tolist()])

    def code(self, actions: Actions, coding: Coding) -> np.ndarray:
        """Each action's symbol, or -1 where this alphabet lacks its type."""
        names = [symbol.type.name for symbol in self.symbols]
        first = np.array([names.index(kind.name) if kind.name in names else -1 for kind in actions.types], np.int16)
        symbols = first[actions.type]
        taus = [coding.tau_of(kind) if kind.name in names else () for kind in actions.types]
        for band in range(max(map(len, taus), default=0)):
            if actions.duration is None:
                raise InputError(
                    "This log cannot tell short actions from long ones: it has no durations, and no clock finer than "
                    "whole minutes. To go on without durations, set τ to none.",
                    Remedy("tau", value="none"),
                )
            has_cut = np.array([band < len(tau) for tau in taus])
            cut = np.array([tau[band] if band < len(tau) else 0 for tau in taus])
            # Written as "not below" so that exactly τ, and an unknown duration, are long.
            symbols += has_cut[actions.type] & ~(actions.duration < cut[actions.type])
        return symbols
