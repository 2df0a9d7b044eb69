"""The words by which a text can point to a person."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.tables.table import words

RUN = re.compile(r"[^\W_]+")  # of letters and digits
PARTICLES = {"de", "da", "di", "du", "del", "der", "den", "la", "le", "el", "al", "van", "von", "of", "the", "and"}
TITLES = {"student", "pupil", "learner", "participant", "user"}
# What accounts are called that belong to no student, such as Canvas's "Test Student" and Moodle's "Guest user".
ACCOUNTS = {"test", "demo", "dummy", "sample", "guest", "admin", "administrator", "teacher", "instructor", "account"}
ARMS = {"control", "treatment", "treated", "experimental", "intervention", "condition", "group"}
NO_NAMES = PARTICLES | TITLES | ACCOUNTS | ARMS
MOSTLY = 0.8  # of a column's values, which leaves room for rows such as "Points Possible"
SHORTEST_NUMBER = 5  # digits. A shorter number is as likely a year, a course or a count as a student's id
SHORTEST_SERIES = 3  # ids that differ only in their number
MOST_SERIES = 12  # as many as groups that can be compared. More are likelier first names with numbers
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
    """Return the words of these ids or names that could point to someone: not "7" or "de", nor the "sim" of sim-1."""
    spelled = {name: _spellings(name) for name in set(names)}
    numbered = Counter(word for name in names if re.search(r"\d", name) for word in spelled[name])
    codes = {word for word, count in numbered.items() if count > max(len(names) / 2, SHORTEST_SERIES)}
    return set(filter(is_telling, set().union(*spelled.values()) - codes - _series_words(list(spelled))))


def _series_words(names: Sequence[str]) -> set[str]:
    """Return the words of ids such as video_01, video_02… and text_01, text_02…, if most ids are in a few such series.

    Among user names, smith1, smith2 and smith3 are no series.
    """
    stems = Counter(re.sub(r"\d+", "0", name) for name in names).most_common(MOST_SERIES)
    series = {stem: count for stem, count in stems if count >= SHORTEST_SERIES and len(_words_of(stem)) <= 1}
    return set().union(*map(_spellings, series)) if sum(series.values()) > MOSTLY * len(names) else set()


def _words_of(name: str) -> set[str]:
    return set(filter(is_telling, name_words(re.sub(r"\d", " ", name))))


def are_serial(numbers: np.ndarray) -> bool:
    """Return whether these distinct whole numbers fill half of their range or more, as those of a numbered list do."""
    return len(numbers) > 1 and bool(np.ptp(numbers) < 2 * len(numbers))


def are_ids(values: np.ndarray) -> bool:
    """Return whether these numbers name students and measure nothing: a list's numbering, or codes of one length."""
    known = values[np.isfinite(values)]
    if len(known) < SHORTEST_SERIES or len(np.unique(known)) < len(known) or (known % 1).any():
        return False
    lengths = {len(f"{value:.0f}") for value in known.tolist()}
    return np.ptp(known) == len(known) - 1 or (len(lengths) == 1 and min(lengths) >= SHORTEST_NUMBER)


def _spellings(name: str) -> set[str]:
    """The words by which one id or name may turn up in a text."""
    if name.isascii() and name.isdecimal():  # as thousands are in a survey
        return {name}
    name = unicodedata.normalize("NFKC", name).partition("@")[0] or name
    hashes = {piece.casefold() for code in HASH.findall(name) for piece in code.split("-") if len(piece) > 4}
    rest = HASH.sub(" ", name)
    given = {folded(run[-2:]) for run in RUN.findall(rest) if is_unspaced(run)}
    return hashes | given | name_words(rest) | name_words(rest.lower().translate(SPELLED_OUT))


def is_telling(word: str) -> bool:
    """Return whether this word of a name or an id could point to someone by itself."""
    if word.isdecimal():
        return len(word) >= SHORTEST_NUMBER
    return word not in NO_NAMES and (len(word) > 1 or not word.isascii())
