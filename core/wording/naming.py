"""Plain words for a set of sequences, in any alphabet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core import apa
from core.explore.pattern_counts import PatternCounts
from core.sequences.alphabet import Alphabet

MOST = 0.7  # the share from which one thing may stand for all
MAX_RUNS = 3  # a name tells of no more parts than this
NOUNS = ("attempt", "hint", "look-up")  # these take a plural; a log's own labels are quoted as they are


@dataclass(frozen=True)
class ActionWords:
    """An action type, in one of its duration bands or in any."""

    type: str
    band: str = ""

    @property
    def noun(self) -> bool:
        return self.type.endswith(NOUNS)

    def bare(self, many: bool = False) -> str:
        slow = "considered" if self.type.endswith("attempt") else "slow"
        pace = {"short": "rapid " if many else "quick ", "medium": "medium-paced ", "long": f"{slow} "}
        return pace.get(self.band, "") + (self.type + "s" * many if self.noun else f"“{self.type}”")

    def counted(self, many: bool) -> str:
        words = self.bare(many)
        if not self.noun:
            return f"repeated {words}" if many else words
        return words if many else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def automatic_names(partitions: Sequence[PatternCounts]) -> list[str]:
    """A name for each partition of one collection, no two alike."""
    if not any(len(held) for held in partitions):
        return [f"Unused {number}" for number in range(1, len(partitions) + 1)]
    overall = np.average([held.symbol_shares for held in partitions], 0, [held.total for held in partitions])
    names = [_name(held, overall) for held in partitions]
    for qualify in (_by_length, _by_content, _by_number):
        gists = list(names) if qualify is _by_number else [_gist(name) for name in names]
        for gist in dict.fromkeys(gists):
            alike = [index for index, other in enumerate(gists) if other == gist]
            if len(alike) > 1 and (qualify is _by_number or all(len(partitions[index]) for index in alike)):
                for index, words in zip(alike, qualify([partitions[index] for index in alike]), strict=True):
                    names[index] += words
    return [name[0].upper() + name[1:] for name in names]


def _gist(name: str) -> str:
    """To a reader, "hints and rapid attempts" is the same name as "attempts and rapid hints"."""
    return " ".join(sorted(set(name.split()))) if " and " in name else name


def describe_sequences(held: PatternCounts) -> str:
    """One line of facts, in the symbols' own names."""
    if not len(held):
        return "No sequence in this log belongs to it."

    def top(shares: np.ndarray) -> tuple[str, str]:
        symbol = held.alphabet.symbols[shares.argmax()]
        return apa.share(shares.max()), f"“{symbol.name}” ({symbol.letter})"

    low, high = held.length_at(0.25), held.length_at(0.75)
    length = apa.counted(low, "action") if low == high else f"{low:,} to {high:,} actions"
    if high == 1:
        share, symbol = top(held.symbol_shares)
        return f"Usually a single action; {share} of its actions are {symbol}."
    if low > 8:  # in a long sequence the two ends say little
        share, symbol = top(held.symbol_shares)
        return f"Usually {length}, of which {share} are {symbol}."
    (starts, first), (ends, last) = top(held.first_shares), top(held.last_shares)
    return f"Usually {length}; {starts} start with {first} and {ends} end with {last}."


def _name(held: PatternCounts, overall: np.ndarray) -> str:
    if not len(held):
        return "unused"
    single = held.rows.lengths == 1
    if held.counts[single].sum() >= MOST * held.total:
        shares = held.shares(held.rows.values[held.rows.offsets[:-1][single]], held.counts[single])
        term = _dominant(held.alphabet, shares)
        return f"one {term.bare()}" if term else "one action of any kind"
    types = _types(held.alphabet)
    return _by_runs(held, np.arange(len(types))) or _by_runs(held, types) or _by_mix(held, overall)


def _types(alphabet: Alphabet) -> np.ndarray:
    """Each symbol's action type, as a number."""
    return np.unique([symbol.type.name for symbol in alphabet.symbols], return_inverse=True)[1]


def _dominant(alphabet: Alphabet, shares: np.ndarray) -> ActionWords | None:
    """The symbol, or else the action type, that makes up most of `shares`."""
    types = _types(alphabet)
    of_type = np.bincount(types, shares)
    if of_type.max() < MOST * shares.sum():
        return None
    within = np.where(types == of_type.argmax(), shares, 0)
    symbol = alphabet.symbols[within.argmax()]
    return ActionWords(symbol.type.name, symbol.band if within.max() >= MOST * within.sum() else "")


def _by_runs(held: PatternCounts, kinds: np.ndarray) -> str | None:
    """One thing and then another, if most sequences are the same few runs of the same kinds of symbol."""
    kind = kinds[held.rows.values]
    begins = (np.diff(kind, prepend=-1) != 0) | (held.position_of == 0)
    run = np.cumsum(begins)
    run -= run[held.rows.offsets[:-1]][held.row_of]
    runs = run[held.rows.offsets[1:] - 1] + 1
    counted = begins & (run < MAX_RUNS)
    digits = (kind[counted] + 1) * (len(kinds) + 1.0) ** run[counted]
    shapes, shape = np.unique(np.bincount(held.row_of[counted], digits), return_inverse=True)
    weights = np.bincount(shape, held.counts * (runs <= MAX_RUNS), len(shapes))
    if weights.max() <= held.total / 2:
        return None
    chosen = (shape == weights.argmax()) & (runs <= MAX_RUNS)
    parts = []
    for number in range(runs[chosen][0]):
        inside = chosen[held.row_of] & (run == number)
        counts = held.counts[held.row_of[inside]]
        term = _dominant(held.alphabet, held.shares(held.rows.values[inside], counts))
        assert term is not None  # a run has one action type
        parts.append((term, bool(counts.sum() >= 1.5 * weights.max())))
    *earlier, last = (term.counted(many) for term, many in parts)
    if earlier:
        return f"{', '.join(earlier)}, then {last}"
    term, many = parts[0]
    return last if many else f"one {term.bare()}"


def _by_mix(held: PatternCounts, overall: np.ndarray) -> str:
    alphabet, shares = held.alphabet, held.symbol_shares
    if term := _dominant(alphabet, shares):
        return f"mostly {term.bare(many=True)}"
    types = _types(alphabet)
    of_type = np.bincount(types, shares)
    # Common here, and commoner than elsewhere: what every tactic is full of names none of them.
    telling = of_type**2 / np.maximum(np.bincount(types, overall), 1e-12) * (of_type > 0)
    pair = np.argsort(-telling, kind="stable")[:2]
    terms = (_dominant(alphabet, shares * (types == kind)) for kind in pair)
    named = [term.bare(many=True) for term in terms if term]
    if of_type[pair].sum() < MOST:
        return f"{', '.join(named)} and more"
    both = " and ".join(named)
    follows = held.position_of > 0
    switches = np.diff(types[held.rows.values], prepend=-1)[follows] != 0
    return f"{both} in turn" if np.average(switches, weights=held.counts[held.row_of[follows]]) >= MOST else both


def _by_length(alike: list[PatternCounts]) -> list[str]:
    lengths = np.array([held.length_at(0.5) for held in alike])
    if lengths.max() < 1.5 * lengths.min():
        return [""] * len(alike)
    middle = np.sqrt(lengths.min() * lengths.max())
    return [", longer" if length > middle else ", shorter" for length in lengths]


def _by_content(alike: list[PatternCounts]) -> list[str]:
    """For each but the first and largest, what it has most in excess of the others."""
    views: list[tuple[Callable[[PatternCounts], np.ndarray], Callable[[ActionWords], str]]] = [
        (lambda held: held.symbol_shares, lambda term: f", with more {term.bare(many=True)}"),
        (lambda held: held.first_shares / 2, lambda term: f", more often starting with {term.counted(False)}"),
        (lambda held: held.last_shares / 2, lambda term: f", more often ending with {term.counted(False)}"),
    ]
    table = np.array([[shares(held) for shares, _ in views] for held in alike])
    words = [""]
    for index in range(1, len(alike)):
        excess = table[index] - np.delete(table, index, 0).mean(0)
        view, at = np.unravel_index(excess.argmax(), excess.shape)
        symbol = alike[0].alphabet.symbols[at]
        words.append(views[view][1](ActionWords(symbol.type.name, symbol.band)) if excess.max() >= 0.02 else "")
    return words


def _by_number(alike: list[PatternCounts]) -> list[str]:
    return [f" ({number})" for number in range(1, len(alike) + 1)]
