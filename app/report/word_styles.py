"""A blank Word document, with the styles of an APA manuscript."""

from typing import NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

FONT = "Times New Roman"
COMPATIBILITY_MODE = "15"  # Word 2013 and later. The library's 14 opens in "Compatibility Mode"
TEXT_WIDTH = Cm(16)  # on A4. It fits US Letter too
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="APATable">
  <w:name w:val="APA Table"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr>
    <w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>
    <w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
  </w:tblStylePr>
</w:style>"""


class ParagraphLook(NamedTuple):
    """Lengths are in points."""

    size: float
    before: float = 0
    after: float = 0
    bold: bool = False
    italic: bool = False
    keeps_with_next: bool = False


LOOKS = {
    "Normal": ParagraphLook(11),
    "Body Text": ParagraphLook(11, after=7),
    "Title": ParagraphLook(18, after=4, bold=True),
    "Subtitle": ParagraphLook(10, after=14),
    "Heading 1": ParagraphLook(14, 20, 6, bold=True, keeps_with_next=True),
    "Heading 2": ParagraphLook(12, 14, 4, bold=True, keeps_with_next=True),
    "Caption": ParagraphLook(11, 12, 2, bold=True, keeps_with_next=True),
    "Caption Title": ParagraphLook(11, after=5, italic=True, keeps_with_next=True),
    "Figure": ParagraphLook(11, after=4),
    "Note": ParagraphLook(9.5, 4, 10),
    "Table Text": ParagraphLook(10, 1.5, 1.5),
    "Small Table Text": ParagraphLook(8, 1.5, 1.5),
    "Bibliography": ParagraphLook(11, after=4),
    "Footer": ParagraphLook(8),
}


def blank_document() -> Document:
    document = docx.Document()
    [mode] = document.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), COMPATIBILITY_MODE)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
    styles = document.styles
    for name, look in LOOKS.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The library's own looks are blue, ruled and in other fonts.
        for properties in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            properties.getparent().remove(properties)
        font, paragraph = style.font, style.paragraph_format
        font.name, font.size, font.color.rgb = FONT, Pt(look.size), RGBColor(0, 0, 0)
        font.bold, font.italic = look.bold, look.italic
        paragraph.space_before, paragraph.space_after = Pt(look.before), Pt(look.after)
        paragraph.keep_with_next, paragraph.line_spacing = look.keeps_with_next, 1.15 if name == "Body Text" else 1
    styles["Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    hanging = styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Cm(1.27), Cm(-1.27)
    styles.element.append(parse_xml(_TABLE_STYLE))
    return document
