"""The manual, read offline from the same pages as docs/."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Slot
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QGuiApplication,
    QImage,
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QToolTip, QWidget

from app.support import theme
from app.support.paths import MANUAL
from app.widgets.layout import column, row

_FIRST = (
    "tutorial",
    "tutorial-course",
    "data",
    "setup",
    "results",
    "tactics",
    "questions",
    "publishing",
    "shortcuts",
    "method",
    "study-file",
    "command-line",
)
_PICTURE_WIDTH = 720


def pages() -> dict[str, str]:
    """Each page's name and title, in reading order."""
    names = sorted(path.stem for path in MANUAL.glob("*.md"))
    return {name: _text(name).partition("\n")[0].lstrip("# ") for name in [*_FIRST, *names] if name in names}


def _text(page: str) -> str:
    return (MANUAL / f"{page}.md").read_text(encoding="utf-8")


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("TacticLens manual")
        self._pages = pages()
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setAccessibleName("Pages")
        self.contents.setFixedWidth(210)
        self.contents.addItems(list(self._pages.values()))
        self.contents.currentRowChanged.connect(self._load)
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.anchorClicked.connect(self._follow)
        self.sought = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        self.sought.setAccessibleName("Find in the manual")
        self.sought.setFixedWidth(210)
        self.sought.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.sought.setFocus)
        self.setLayout(row(column(self.sought, self.contents), (self.page, 1), spacing=12))
        self.setContentsMargins(12, 12, 12, 12)
        self.resize(1040, 660)

    def show_page(self, name: str) -> None:
        self.contents.setCurrentRow(list(self._pages).index(name))
        self.show()
        self.raise_()
        self.activateWindow()

    @Slot()
    def restyle(self) -> None:
        self._load(self.contents.currentRow())

    @Slot(int)
    def _load(self, index: int) -> None:
        self.page.setMarkdown(_text(list(self._pages)[index]))
        _typeset(self.page.document())

    @Slot(QUrl)
    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if Path(link.path()).stem in self._pages:
            self.show_page(Path(link.path()).stem)
        block = self.page.document().begin()
        while link.hasFragment() and block.isValid():
            slug = "".join(c for c in block.text().lower().replace(" ", "-") if c.isalnum() or c == "-")
            if block.blockFormat().headingLevel() and slug == link.fragment():
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(int(top))
            block = block.next()

    @Slot()
    def _find(self) -> None:
        """The next match on this page, or else on the pages after it."""
        sought, names, here = self.sought.text().strip(), list(self._pages), self.contents.currentRow()
        if not sought or self.page.find(sought):
            return
        for name in names[here + 1 :] + names[: here + 1]:
            if sought.casefold() in _text(name).casefold():
                self.show_page(name)
                self.page.moveCursor(QTextCursor.MoveOperation.Start)
                self.page.find(sought)
                return
        QToolTip.showText(self.sought.mapToGlobal(self.sought.rect().bottomLeft()), "Not in the manual", self.sought)


def _typeset(document: QTextDocument) -> None:
    """Qt sets Markdown with no air around anything, and pictures at their full size."""
    colours = theme.current()
    document.setDocumentMargin(18)
    edit = QTextCursor(document)
    edit.beginEditBlock()
    block = document.begin()
    while block.isValid():
        cursor, look = QTextCursor(block), block.blockFormat()
        if look.headingLevel():
            look.setTopMargin(18)
            look.setBottomMargin(8)
        elif look.hasProperty(look.Property.BlockCodeLanguage):
            look.setBackground(QColor(colours.subtle))
            look.setNonBreakableLines(False)
        elif not cursor.currentTable():
            look.setBottomMargin(4 if block.textList() else 10)
        look.setLineHeight(3, look.LineHeightTypes.LineDistanceHeight.value)
        cursor.setBlockFormat(look)
        for span in block.textFormats():
            if span.format.isImageFormat():
                _fit_picture(document, span.format.toImageFormat().name())
        block = block.next()
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            frame = table.format()
            frame.setBorderCollapse(True)
            frame.setBorder(1)
            frame.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            frame.setBorderBrush(QColor(colours.border))
            frame.setCellPadding(5)
            frame.setTopMargin(8)
            frame.setBottomMargin(8)
            table.setFormat(frame)
    edit.endEditBlock()


def _fit_picture(document: QTextDocument, name: str) -> None:
    ratio = QGuiApplication.primaryScreen().devicePixelRatio()
    picture = QImage(str(MANUAL / name)).scaledToWidth(
        round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
    )
    picture.setDevicePixelRatio(ratio)
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
