"""The words by which a text can point to a person."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence

from core.tables.table import words

RUN = re.compile(r"[^\W_]+")  # of letters and digits
PARTICLES = {"de", "da", "di", "du", "del", "der", "den", "la", "le", "el", "al", "van", "von", "of", "the", "and"}


def folded(text: str) -> str:
    """Without case or accents, so that José is JOSE."""
    return "".join(mark for mark in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(mark))


def name_words(text: str) -> set[str]:
    """Its words, also those that are run together: AnnaSmith2019 gives annasmith2019, anna, smith and 2019."""
    text = unicodedata.normalize("NFKC", text)
    return {folded(word) for word in (*RUN.findall(text), *words(text).split())}


def digest(word: str) -> int:
    """A number that recognizes the word again without spelling it out."""
    return zlib.crc32(word.encode(errors="replace"))


def telling_words(names: Sequence[str]) -> set[str]:
    """The words of these ids or names that could point to someone: not "7" or "de", nor the "student" in them all."""
    counts = Counter(word for name in names for word in name_words(name))
    most = max(len(names) / 2, 3)
    return {word for word, count in counts.items() if count <= most and is_telling(word)}


def is_telling(word: str) -> bool:
    if word.isdecimal():
        return len(word) > 2
    return word not in PARTICLES and (len(word) > 1 or not word.isascii())
