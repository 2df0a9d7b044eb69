"""The one guard on the user's text, wherever that leaves the application: it masks whatever could name a student."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress

from core.data.actions import ATTEMPT, HINT
from core.data.dataset import Dataset
from core.data.names import RUN, digest, folded, is_telling, is_unspaced, name_words, telling_words
from core.data.recipe import IGNORE
from core.data.students import POST_TEST, PRE_TEST
from core.reading.columns import JOIN
from core.reading.meanings import RIGHT, WRONG

MOST_WORDS = 6  # of one id
LONGEST_NAME = 40  # letters
SHORTEST_INSIDE = 6  # a name this long is sought inside longer words too, as in "annasmithlog"
FEWEST_SHARING = 5  # a part of a key that this many ids share is a school or a country, and no name
MASK = re.compile(r"\[name \d+\]")
OWN_WORDS = {ATTEMPT.name, HINT.name, RIGHT, WRONG, IGNORE, PRE_TEST, POST_TEST, "gain", "normalized gain"}


class Guard:
    """It knows every id that a study's files held, those of students who were left out too, and the scores' names."""

    def __init__(self, datasets: Sequence[Dataset]) -> None:
        ids = sorted({name for dataset in datasets for name in dataset.known_ids})
        parts = Counter(part for name in ids for part in name.split(JOIN))
        personal = [" ".join(part for part in name.split(JOIN) if parts[part] < FEWEST_SHARING) for name in ids]
        # An id such as "sim-07" or "S 7" points to someone only when it is whole.
        self._whole = {squeezed for name in (*ids, *personal) if is_telling(squeezed := _squeezed(name))} - {""}
        self._words = telling_words(personal) | self._whole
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
        runs = list(RUN.finditer(MASK.sub(lambda mask: " " * len(mask[0]), text)))
        named = [self._is_name(run[0]) for run in runs]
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
        return any(word in self._words or digest(word) in self._digests for word in spellings)


def _squeezed(text: str) -> str:
    return "".join(RUN.findall(folded(text)))
