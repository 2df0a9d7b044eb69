"""Words for an action in a tactic's name."""

from dataclasses import dataclass

import numpy as np

from core.sequences.alphabet import Alphabet, Symbol

NOUNS = ("attempt", "hint", "look-up")  # these take a plural; a log's own labels are quoted as they are
PACES = {"short": "quick ", "medium": "medium-paced ", "long": "slow ", "": ""}


@dataclass(frozen=True)
class Term:
    """An action type, in one of its duration bands or in any."""

    type: str
    band: str = ""

    @classmethod
    def of(cls, symbol: Symbol, paced: bool = True) -> "Term":
        return cls(symbol.type.name, symbol.band * paced)

    @property
    def is_noun(self) -> bool:
        return self.type.endswith(NOUNS)

    @property
    def one(self) -> str:
        return PACES[self.band] + (self.type if self.is_noun else f"“{self.type}”")

    @property
    def many(self) -> str:
        return self.one + "s" * self.is_noun

    def covers(self, alphabet: Alphabet) -> np.ndarray:
        """True for each symbol that it stands for."""
        return np.array([each.type.name == self.type and self.band in ("", each.band) for each in alphabet.symbols])
