"""What a report is made of. All text is plain, and some is the user's: escape it wherever markup is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from core.answers.answer import Answer
from core.sequences.alphabet import Alphabet
from core.tactics.tactics import Tactic, Tactics
from core.wording.table import ResultTable

ReportTone = Literal["good", "caution", "bad", "plain"]

_IN_TEXT = re.compile(r"(R²|(?<![\w.'’])(?:(?:[prN]|SD)(?= [=<>])|F(?=\(\d)))")
_IN_HEADER = re.compile(r"(R²|(?<!\S)(?:[prtgnM]|SE|SD)$)")


@dataclass(frozen=True)
class Section:
    title: str


@dataclass(frozen=True)
class Heading:
    title: str
    badge: str = ""
    tone: ReportTone = "plain"
    tactic: Tactic | None = None  # shown as its number in its colour


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # in bold, before the text
    quiet: bool = False
    is_reference: bool = False
    introduces: bool = False  # what follows it, and so stays on its page


@dataclass(frozen=True)
class Callout:
    headline: str
    text: str
    tone: ReportTone


@dataclass(frozen=True)
class Tiles:
    figures: tuple[tuple[str, str], ...]  # a value and its label


@dataclass(frozen=True)
class Numbered:
    number: int
    table: ResultTable


@dataclass(frozen=True)
class Key:
    alphabet: Alphabet


@dataclass(frozen=True)
class Commonest:
    title: str
    tactic: Tactic
    alphabet: Alphabet


@dataclass(frozen=True)
class FigureSlot:
    """Where a figure goes. Drawing takes Qt, so the application does it."""

    subject: Answer | Tactics  # an answer has one figure, and tactics several
    figure: str = ""
    tactic: int = 0


Block = Section | Heading | Paragraph | Callout | Tiles | Numbered | Key | Commonest | FigureSlot


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    footer: str
    blocks: tuple[Block, ...]


def runs(text: str, header: bool = False, reference: bool = False) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether APA style sets it in italics: a statistical symbol, or a journal."""
    pieces = text.split("*") if reference else (_IN_HEADER if header else _IN_TEXT).split(text)
    return ((piece, place % 2 == 1) for place, piece in enumerate(pieces) if piece)
