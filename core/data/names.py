"""The words by which a text can point to a person."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence

from core.tables.table import words

RUN = re.compile(r"[^\W_]+")  # of letters and digits
PARTICLES = {"de", "da", "di", "du", "del", "der", "den", "la", "le", "el", "al", "van", "von", "of", "the", "and"}
TITLES = {"student", "pupil", "learner", "participant", "user"}
# A hash, such as DataShop's ids. Its pieces ("be", "add", "2021") are not parts of a name.
HASH = re.compile(r"(?<![^\W_])(?=[a-f-]*\d)(?=[\d-]*[a-f])[\da-f][\da-f-]{7,}(?![^\W_])", re.IGNORECASE)
# Letters that Unicode does not take apart, and how names are written on a keyboard that lacks theirs.
BASE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def folded(text: str) -> str:
    """Without case or accents, so that José is JOSE."""
    if text.isascii():
        return text.lower()
    marks = unicodedata.normalize("NFKD", text.casefold()).translate(BASE_LETTERS)
    return "".join(mark for mark in marks if not unicodedata.combining(mark))


def is_unspaced(text: str) -> bool:
    """Chinese, Japanese and Korean names are short, and are written without a space."""
    return not text.isascii() and any(unicodedata.east_asian_width(mark) == "W" for mark in text)


def name_words(text: str) -> set[str]:
    """Its words, also those that are run together: AnnaSmith2019 gives annasmith2019, anna, smith and 2019."""
    text = unicodedata.normalize("NFKC", text)
    return {folded(word) for word in (*RUN.findall(text), *words(text).split())}


def digest(word: str) -> int:
    """A number that recognizes the word again without spelling it out."""
    return zlib.crc32(word.encode(errors="replace"))


def telling_words(names: Sequence[str]) -> set[str]:
    """The words of these ids or names that could point to someone: not "7" or "de", nor the "sim" of sim-1, sim-2…"""
    spelled = {name: _spellings(name) for name in set(names)}
    numbered = Counter(word for name in names if re.search(r"\d", name) for word in spelled[name])
    most = max(len(names) / 2, 3)
    return {word for word in set().union(*spelled.values()) if numbered[word] <= most and is_telling(word)}


def _spellings(name: str) -> set[str]:
    """The words by which one id or name may turn up in a text."""
    name = unicodedata.normalize("NFKC", name).partition("@")[0] or name
    hashes = {piece.casefold() for code in HASH.findall(name) for piece in code.split("-") if len(piece) > 4}
    rest = HASH.sub(" ", name)
    given = {folded(run[-2:]) for run in RUN.findall(rest) if is_unspaced(run)}
    return hashes | given | name_words(rest) | name_words(rest.lower().translate(SPELLED_OUT))


def is_telling(word: str) -> bool:
    if word.isdecimal():
        return len(word) > 2
    return word not in PARTICLES and word not in TITLES and (len(word) > 1 or not word.isascii())
