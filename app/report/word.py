"""The report as a Word document, with real headings, captions and tables."""

import io
from datetime import UTC, datetime

import numpy as np
from docx.document import Document
from docx.shared import Cm, Emu

from app.figures.export import png_bytes
from app.report.figures import Picture, Pictures
from app.report.look import MOST_CHIPS
from app.report.word_styles import TEXT_WIDTH, blank_document
from app.report.word_text import add_field, add_table, add_text, writable
from core import apa
from core.jobs import Job
from core.report import blocks
from core.sequences.alphabet import Alphabet

TALLEST_FIGURE = Cm(20)


def docx_bytes(report: blocks.Report, pictures: Pictures, job: Job) -> bytes:
    def rendered(picture: Picture) -> bytes:
        job.report(0.8 * picture.number / len(pictures), "Writing the Word document")
        return png_bytes(picture.printed)

    images = dict(zip(pictures, job.map(rendered, pictures.values()), strict=True))
    document = _titled(report)
    for place, block in enumerate(report.blocks):
        job.report(0.8 + 0.2 * place / len(report.blocks), "Writing the Word document")
        if not isinstance(block, blocks.FigureSlot):
            _add(document, block)
        elif block in pictures:
            _add_picture(document, pictures[block], images[block])
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _titled(report: blocks.Report) -> Document:
    document = blank_document()
    about = document.core_properties
    about.title, about.author, about.comments = writable(report.title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    add_text(document.add_paragraph(style="Title"), report.title)
    add_text(document.add_paragraph(style="Subtitle"), report.subtitle)
    footer = document.sections[0].footer.paragraphs[0]
    add_text(footer, f"{report.footer} · Page ")
    add_field(footer, "PAGE", "1")
    return document


def _add(document: Document, block: blocks.Block) -> None:
    match block:
        case blocks.Section(title):
            add_text(document.add_heading(level=1), title)
        case blocks.Heading(title, badge, _, tactic):
            heading = document.add_heading(level=2)
            add_text(heading, title if tactic is None else f"Tactic {tactic.index + 1}: {title}")
            add_text(heading, f" ({badge})" if badge and tactic else f" {badge}".rstrip(), bold=False)
        case blocks.Paragraph(text, lead, quiet, is_reference, introduces):
            paragraph = document.add_paragraph(
                style="Bibliography" if is_reference else "Note" if quiet else "Body Text"
            )
            paragraph.paragraph_format.keep_with_next = introduces or None
            add_text(paragraph, f"{lead} " if lead else "", bold=True)
            add_text(paragraph, text, is_reference=is_reference)
        case blocks.Callout(headline, text):
            _add(document, blocks.Paragraph(text, headline))
        case blocks.Tiles(figures):
            _add(document, blocks.Paragraph("; ".join(f"{label}: {value}" for value, label in figures) + "."))
        case blocks.Numbered(number, table):
            _add_caption(document, "Table", number, table.title)
            add_table(document, table.header, table.rows, [column.statistic.numeric for column in table.columns])
            _add_note(document, table.note)
        case blocks.Key(alphabet):
            key = "; ".join(
                f"{symbol.letter}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{symbol.name}" for symbol in alphabet.symbols
            )
            _add(document, blocks.Paragraph(f"{key}.", "Letters."))
        case blocks.Commonest(title, tactic, alphabet):
            rows = [
                [_spelled(each.symbols, alphabet), apa.count(each.count), apa.share(each.share)]
                for each in tactic.commonest
            ]
            add_table(document, [title, "Times", "Share"], rows, [False, True, True])
            _add_note(document, "")


def _spelled(symbols: np.ndarray, alphabet: Alphabet) -> str:
    rest = f" and {apa.count(len(symbols) - MOST_CHIPS)} more" if len(symbols) > MOST_CHIPS else ""
    return " ".join(alphabet.letters[symbol] for symbol in symbols[:MOST_CHIPS]) + rest


def _add_caption(document: Document, kind: str, number: int, title: str) -> None:
    """Its number is a field, so that Word renumbers it among the paper's own, and can refer to it."""
    caption = document.add_paragraph(f"{kind} ", "Caption")
    add_field(caption, f"SEQ {kind} \\* ARABIC", str(number))
    document.add_paragraph(writable(title), "Caption Title")


def _add_note(document: Document, note: str) -> None:
    """With no note, it is the paragraph that parts a table from the next."""
    paragraph = document.add_paragraph(style="Note")
    if note:
        paragraph.add_run("Note. ").italic = True
        add_text(paragraph, note)
    else:
        paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Emu(0)


def _add_picture(document: Document, picture: Picture, png: bytes) -> None:
    _add_caption(document, "Figure", picture.number, picture.title)
    width, height = (Emu(round(length)) for length in picture.size_within(TEXT_WIDTH, TALLEST_FIGURE))
    paragraph = document.add_paragraph(style="Figure")
    paragraph.paragraph_format.keep_with_next = bool(picture.note)
    shape = paragraph.add_run().add_picture(io.BytesIO(png), width, height)
    shape._inline.attrib.update(dict.fromkeys(("distL", "distR"), "0"))  # or LibreOffice pushes it past the margin
    shape._inline.docPr.set("descr", writable(f"{picture.title}. {picture.printed.figure.description}"))
    if picture.note:
        _add_note(document, picture.note)
