"""The one guard on the user's text, wherever that leaves the application: it masks whatever could name a student."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from core.data.actions import ATTEMPT, HINT
from core.data.dataset import Dataset
from core.data.names import (
    NO_NAMES,
    RUN,
    SHORTEST_NUMBER,
    TITLES,
    are_serial,
    digest,
    folded,
    is_telling,
    is_unspaced,
    name_words,
    telling_words,
)
from core.data.recipe import IGNORE
from core.data.students import POST_TEST, PRE_TEST
from core.reading.columns import JOIN
from core.reading.meanings import RIGHT, WRONG

MOST_WORDS = 6  # of one id
LONGEST_NAME = 40  # letters
SHORTEST_INSIDE = 6  # a name this long is sought inside longer words too, as in "annasmithlog"
FEWEST_SHARING = 5  # a part of a key that this many ids share is a school or a country, and no name
YEARS = range(1990, 2050)
MASK = re.compile(r"\[name \d+\]")
OWN_WORDS = {ATTEMPT.name, HINT.name, RIGHT, WRONG, IGNORE, PRE_TEST, POST_TEST, "gain", "normalized gain"}
TESTS = re.compile(r"(?i)(?<![^\W_])(pre|post)[-_ ]?tests?(?![^\W_])")  # which stay, though a student be called Post
# Numbers that a text itself says are students', as in "students 12 and 40" or "ID #7".
NUMBERED = re.compile(rf"(?i)(?<![^\W_])({'|'.join(TITLES)}|subject|id)s?[\s_:#-]*\d+((\s|,|&|#|and|or)+\d+)*")


class Guard:
    """It knows every id that a study's files held, those of students who were left out too, and the scores' names."""

    def __init__(self, datasets: Sequence[Dataset]) -> None:
        ids = sorted({name for dataset in datasets for name in dataset.known_ids})
        parts = Counter(part for name in ids for part in name.split(JOIN))
        personal = [" ".join(part for part in name.split(JOIN) if parts[part] < FEWEST_SHARING) for name in ids]
        # An id such as "sim-07" or "S 7" points to someone only when it is whole.
        self._whole = {_squeezed(name) for name in (*ids, *personal) if _is_a_person(name)}
        self._words = telling_words(personal) | self._whole
        self._numbers = {int(name) for name in personal if name.isdecimal() and len(name) < SHORTEST_NUMBER}
        if not are_serial(np.array(list(self._numbers))):  # scattered ids of four digits are seldom met by chance
            self._words |= {str(number) for number in self._numbers if number >= 1000 and number not in YEARS}
        self._digests = {word for dataset in datasets for word in dataset.name_digests}
        self._masks: dict[str, str] = {}

    def __call__(self, original: str) -> str:
        """The text with [name 1], [name 2]… in place of names. Texts that differ still do."""
        text = unicodedata.normalize("NFC", original)
        spans = [] if text in OWN_WORDS else self._spans(text)
        for start, end in spans:
            self._masks.setdefault(text[start:end], f"[name {len(self._masks) + 1}]")
        for start, end in reversed(spans):
            text = text[:start] + self._masks[text[start:end]] + text[end:]
        return text if spans else original

    def _spans(self, text: str) -> list[tuple[int, int]]:
        """Where the names are, from left to right. The words of one name make one span."""
        open_text = TESTS.sub(_blanked, MASK.sub(_blanked, text))
        runs = list(RUN.finditer(open_text))
        numbered = [range(*found.span()) for found in NUMBERED.finditer(open_text)]
        named = [
            self._is_name(run[0]) or (any(run.start() in span for span in numbered) and self._is_number(run[0]))
            for run in runs
        ]
        for first in range(len(runs)):
            for last in range(first + 1, min(first + MOST_WORDS, len(runs))):
                if _squeezed(text[runs[first].start() : runs[last].end()]) in self._whole:
                    named[first : last + 1] = [True] * (last + 1 - first)
        spans: list[tuple[int, int]] = []
        for run in compress(runs, named):
            follows = bool(spans) and not text[spans[-1][1] : run.start()].strip(" -_.'’")
            spans.append((spans.pop()[0] if follows else run.start(), run.end()))
        return spans

    def _is_name(self, run: str) -> bool:
        whole = folded(run)
        shortest = 2 if is_unspaced(run) else SHORTEST_INSIDE
        sizes = range(shortest, min(len(whole), LONGEST_NAME))
        inside = (whole[start : start + size] for size in sizes for start in range(len(whole) - size + 1))
        owner = [whole[:-1]] if len(whole) > 4 and whole.endswith("s") else []  # "Annas", as German writes "Anna's"
        spellings = chain(name_words(run), owner, inside)
        return any(word in self._words or (digest(word) in self._digests and is_telling(word)) for word in spellings)

    def _is_number(self, run: str) -> bool:
        """Return whether it ends in a short number that is a student's id."""
        digits = re.search(rf"(?<!\d)\d{{1,{SHORTEST_NUMBER - 1}}}$", run)
        return digits is not None and int(digits[0]) in self._numbers


def _is_a_person(name: str) -> bool:
    """Return whether this id, taken whole, points to someone. "S 7" does, but not "7" or "Test Student"."""
    return is_telling(_squeezed(name)) and not name_words(name) <= NO_NAMES


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _squeezed(text: str) -> str:
    return "".join(RUN.findall(folded(text)))
