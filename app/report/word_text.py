"""Text, fields and tables in a Word document."""

import re
from collections.abc import Sequence
from itertools import pairwise
from xml.sax.saxutils import escape

import numpy as np
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Emu
from docx.text.paragraph import Paragraph

from app.report.word_styles import TEXT_WIDTH
from core.report.blocks import runs

SHORT = 14  # lines of a table that stays on one page
MOST_STRETCH = 2.5  # of a narrow table, whose columns would otherwise lie too far apart to read across
LETTER = 90  # about how wide one is, in twentieths of a point
UNWRAPPED = 18  # letters. A shorter cell stays on one line, and a longer word is broken
LETTERS_ACROSS = {"TableText": 98, "SmallTableText": 120}  # about how many fit on a line, by its style
_MINUS = re.compile(r"(?<=[=,] )-(?=\.?\d)|(?<=\[)-(?=\.?\d)")  # a line could end after a hyphen, but not a minus
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """With a visible stand-in for each character that XML forbids."""
    return _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)


def add_text(paragraph: Paragraph, text: str, bold: bool | None = None, is_reference: bool = False) -> None:
    for piece, is_italic in runs(_MINUS.sub("\N{MINUS SIGN}", writable(text)), reference=is_reference):
        run = paragraph.add_run(piece)
        run.bold, run.italic = bold, is_italic or None


def add_field(paragraph: Paragraph, instruction: str, shown: str) -> None:
    field = f'<w:fldSimple {nsdecls("w")} w:instr="{instruction}"><w:r><w:t>{shown}</w:t></w:r></w:fldSimple>'
    paragraph._p.append(parse_xml(field))


def add_table(
    document: Document, header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]
) -> None:
    """In APA style. Its rows are written as XML, which is a hundred times as quick as filling them cell by cell."""
    letters, *roomier = _letters(header, rows, numeric)
    style = "TableText" if letters.sum() <= LETTERS_ACROSS["TableText"] else "SmallTableText"
    for wanted in roomier:  # spare room first unwraps the cells, then the header, and is then spread in proportion
        spare = LETTERS_ACROSS[style] - letters.sum()
        letters = letters + (wanted - letters) * np.clip(spare / max((wanted - letters).sum(), 1), 0, 1)
    whole = min(1, MOST_STRETCH * letters.sum() / LETTERS_ACROSS[style]) * TEXT_WIDTH
    widths = [Emu(int(whole * each)) for each in letters / letters.sum()]
    lines = sum(np.ceil(np.array([len(text) for text in row]) / letters).max() for row in rows)
    alignments = [
        f'<w:ind w:left="{LETTER * indent}"/><w:jc w:val="{"right" if is_number else "left"}"/>'
        for indent, is_number in zip(_indents(numeric), numeric, strict=True)
    ]
    table = document.add_table(0, len(header), "APA Table")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for place, cells in enumerate([header, *rows]):
        keeps = "<w:keepNext/>" * bool(lines <= SHORT or place < 2 or place >= len(rows) - 1)
        filled = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width.twips}" w:type="dxa"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="{style}"/>'
            f"{keeps}{alignment}</w:pPr>{_runs(text, not place)}</w:p></w:tc>"
            for text, width, alignment in zip(cells, widths, alignments, strict=True)
        )
        repeats = "" if place else "<w:tblHeader/>"
        table._tbl.append(parse_xml(f"<w:tr {nsdecls('w')}><w:trPr><w:cantSplit/>{repeats}</w:trPr>{filled}</w:tr>"))


def _runs(text: str, is_header: bool) -> str:
    pieces = runs(writable(text), header=True) if is_header else [(writable(text), False)]
    return "".join(
        f'<w:r>{"<w:rPr><w:i/></w:rPr>" * is_symbol}<w:t xml:space="preserve">{escape(piece)}</w:t></w:r>'
        for piece, is_symbol in pieces
    )


def _letters(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> np.ndarray:
    """(3, columns): the letters that each needs at least, to wrap no cell, and to wrap not even its title."""
    needs = []
    for column, title in enumerate(header):
        longest = max((len(row[column]) for row in rows), default=0)
        word = min(UNWRAPPED, max((len(each) * (1.4 if each.isupper() else 1) for each in title.split()), default=0))
        least = max(word, longest if numeric[column] else min(UNWRAPPED, longest))
        needs.append((least, max(least, longest), max(longest, len(title))))
    return np.array(needs).T + 2.5 + _indents(numeric)


def _indents(numeric: Sequence[bool]) -> list[int]:
    """In letters. Words that follow a number must not run into it."""
    return [0, *(2 if before and not own else 0 for before, own in pairwise(numeric))]
