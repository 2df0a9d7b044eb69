"""Short runs of symbols: finding the sequences that hold one, and those that set a tactic apart."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from core.errors import InputError
from core.explore.pattern_counts import PatternCounts
from core.sequences.alphabet import Alphabet
from core.sequences.cut import Sequences

Where = Literal["contains", "starts with", "ends with", "is exactly"]
PLACES: dict[tuple[bool, bool], Where] = {
    (False, False): "contains",
    (True, False): "starts with",
    (False, True): "ends with",
    (True, True): "is exactly",
}
ANY_ONE, ANY_RUN = -1, -2
WILDCARDS = {"?": ANY_ONE, "*": ANY_RUN}
LONGEST_TYPED = 200
WINDOW = 4  # symbols in a motif, its sequence's start and end counting as one each
LEAST_DIFFERENCE = 0.05
FIRST_CHARACTER = 0x100  # from here to 0x7FF, every character takes two bytes of UTF-8


@dataclass(frozen=True)
class Motif:
    symbols: tuple[int, ...]
    where: Where = "contains"

    @classmethod
    def parse(cls, text: str, where: Where, alphabet: Alphabet) -> "Motif":
        """From letters as they are shown, ? for any one action and * for any number of them."""
        known = {letter: symbol for symbol, letter in enumerate(alphabet.letters)} | WILDCARDS
        symbols = []
        for token in re.findall(r"[a-zA-Z]\d*~?|[^\s,]", text):
            # Without durations there are only capitals, so a small letter can mean nothing else.
            if (symbol := known.get(token, known.get(token.upper()))) is None:
                letters = " ".join(alphabet.letters)
                raise InputError(f"“{token}” is no symbol of this log. Use {letters}, ? for any one, or * for any run.")
            symbols.append(symbol)
        if len(symbols) > LONGEST_TYPED:
            raise InputError(f"A pattern can have at most {LONGEST_TYPED} symbols. Use * for the middle.")
        return cls(tuple(symbols), where)

    def spelled(self, alphabet: Alphabet) -> str:
        wildcard = {symbol: letter for letter, symbol in WILDCARDS.items()}
        return "".join(wildcard.get(symbol) or alphabet.letters[symbol] for symbol in self.symbols)


@dataclass(frozen=True)
class MotifContrast:
    motif: Motif
    here: float  # the share of the tactic's sequences that match
    elsewhere: float  # the same among all other sequences


class MotifIndex:
    """One log's sequences, made ready for finding motifs when that is first asked for."""

    def __init__(self, sequences: Sequences) -> None:
        self._sequences, self.alphabet = sequences, sequences.alphabet

    def patterns_with(self, motif: Motif) -> np.ndarray:
        """The log's patterns that match."""
        body = "".join({ANY_ONE: ".", ANY_RUN: ".*"}.get(s, chr(FIRST_CHARACTER + s)) for s in motif.symbols)
        starts, ends = next(ends for ends, where in PLACES.items() if where == motif.where)
        return np.flatnonzero(self._text.str.contains("^" * starts + body + "$" * ends).to_numpy())

    def distinctive(self, held: PatternCounts, most: int = 12) -> list[MotifContrast]:
        """The motifs whose share differs most, either way, between a tactic's sequences and the rest."""
        others = len(self._sequences) - held.total
        if not held.total or not others:
            return []
        codes, overall = self._overall
        own_codes, own = _occurrences(held)
        counts = np.zeros(len(codes))
        counts[np.searchsorted(codes, own_codes)] = own
        here, elsewhere = counts / held.total, (overall - counts) / others
        gap = np.abs(here - elsewhere)
        found: list[MotifContrast] = []
        for index in np.argsort(-gap, kind="stable")[: 20 * most]:
            contrast = MotifContrast(_decode(int(codes[index]), len(held.alphabet)), here[index], elsewhere[index])
            if (
                gap[index] >= LEAST_DIFFERENCE
                and contrast.motif.symbols
                and not any(_echoes(contrast, c) for c in found)
            ):
                found.append(contrast)
        return sorted(found[:most], key=lambda contrast: contrast.elsewhere - contrast.here)

    @cached_property
    def _text(self) -> pl.Series:
        """A character per symbol, so that a regular expression can search every pattern at once."""
        rows = self._sequences.patterns
        whole = (rows.values + FIRST_CHARACTER).astype("<u2").tobytes().decode("utf-16-le").encode()
        spans = pl.DataFrame({"start": 2 * rows.offsets[:-1], "size": 2 * rows.lengths})
        text = pl.lit(pl.Series([whole], dtype=pl.Binary)).first().bin.slice(pl.col("start"), pl.col("size"))
        return spans.select(text.cast(pl.String)).to_series()

    @cached_property
    def _overall(self) -> tuple[np.ndarray, np.ndarray]:
        return _occurrences(PatternCounts.of(self._sequences, self._sequences.counts))


def _occurrences(held: PatternCounts) -> tuple[np.ndarray, np.ndarray]:
    """Each motif's code, in order, and how many sequences hold it.

    A code's digits are its symbols plus 1, with one more digit for the edge of a sequence.
    """
    edge, base = len(held.alphabet) + 1, len(held.alphabet) + 2
    row = np.repeat(np.arange(len(held)), held.rows.lengths + 2)
    digits = np.full(len(row), edge, np.int64)
    digits[np.arange(len(held.row_of)) + 2 * held.row_of + 1] = held.rows.values + 1
    code, codes, counts = digits, [], []
    for width in range(1, WINDOW + 1):
        starts = row[: len(code)]
        pairs = np.sort((code * len(held) + starts)[starts == row[width - 1 :]])
        motif, holder = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], len(held))
        first = np.flatnonzero(np.diff(motif, prepend=-1))
        codes.append(motif[first])
        counts.append(np.add.reduceat(held.counts[holder], first))
        code = code[:-1] * base + digits[width:]
    return np.concatenate(codes), np.concatenate(counts)


def _decode(code: int, symbols: int) -> Motif:
    digits: list[int] = []
    while code:
        code, digit = divmod(code, symbols + 2)
        digits.insert(0, digit - 1)
    where = PLACES[digits[0] == symbols, digits[-1] == symbols]
    return Motif(tuple(digit for digit in digits if digit != symbols), where)


def _echoes(contrast: MotifContrast, other: MotifContrast) -> bool:
    """Whether one motif lies within the other and picks out much the same sequences."""
    short, long = sorted(("".join(map(chr, each.motif.symbols)) for each in (contrast, other)), key=len)
    return short in long and abs(contrast.here - other.here) + abs(contrast.elsewhere - other.elsewhere) < 0.1
