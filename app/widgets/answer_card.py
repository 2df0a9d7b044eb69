"""An answer in brief, among other things on a page."""

from PySide6.QtCore import Signal

from app.widgets.results import ResultCard
from app.widgets.text import label
from core.answers.answer import Answer
from core.explore.selection import Selection


class AnswerCard(ResultCard):
    """Its sentence above its table. It is hidden while there is no answer."""

    followed = Signal(Selection)

    def __init__(self, name: str) -> None:
        super().__init__(name, most_rows=12)
        self.summary = label(role="strong", wrap=True)
        self.body.insertWidget(0, self.summary)
        self.table.row_opened.connect(self._open)
        self.hide()

    def show_answer(self, answer: Answer | None) -> None:
        self.setVisible(answer is not None)
        if answer:
            self.summary.setText(answer.summary)
            self.summary.setVisible(bool(answer.summary))
            self.show_table(answer.table)

    def _open(self, line: int) -> None:
        if self.result and self.result.behind:
            self.followed.emit(self.result.behind(line))
