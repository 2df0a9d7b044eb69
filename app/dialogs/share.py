"""Which kind of copy to share, and what it may keep."""

from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from app.widgets.controls import Options, allow
from app.widgets.form_dialog import FormDialog
from app.widgets.layout import column, holder
from app.widgets.text import label
from app.widgets.waiting import wait_for
from core.study.model import Study
from core.study.share import Extras, extra_texts, tactics_only, with_coded_students

COPIES = (
    (
        "The tactics alone",
        "The collection on show, with your names for it. It holds no student's data, and can be applied to "
        "another class.",
        "tactics",
    ),
    (
        "The whole study, with students coded",
        "Every analysis, with its actions, scores and results. Students, classes and groups become codes. Someone "
        "who knows a student's scores might still recognize them.",
        "study",
    ),
)
MOST_SHOWN = 5_000  # more names of problems and steps than anyone would read


@dataclass(frozen=True)
class CopyKind:
    noun: str  # "tactics" or "study"
    extras: Extras

    def of(self, study: Study) -> Study:
        return tactics_only(study) if self.noun == "tactics" else with_coded_students(study, self.extras)


class ShareDialog(FormDialog):
    def __init__(self, parent: QWidget, has_results: bool, notes: list[str], places: list[str]) -> None:
        body = column(spacing=14)
        super().__init__(parent, "Save a copy to share", "", [body], "Save copy…")
        self.kind = Options("Kind of copy", COPIES if has_results else COPIES[1:])
        self.keep_notes = QCheckBox("Keep my notes")
        self.keep_places = QCheckBox("Keep the names of problems and steps")
        caution = "Read these before you tick them. Only the names of the students in your files are hidden for you."
        parts = [_to_read(self.keep_notes, notes), _to_read(self.keep_places, places)]
        self.extras = holder(column(label(caution, "caption", wrap=True), *parts))
        self._has_extras = bool(notes or places)
        body.addWidget(self.kind)
        body.addWidget(self.extras)
        self.kind.chosen.connect(self._fit)
        self._fit()

    def chosen(self) -> CopyKind:
        return CopyKind(str(self.kind.value()), Extras(self.keep_notes.isChecked(), self.keep_places.isChecked()))

    def _fit(self) -> None:
        self.extras.setVisible(self._has_extras and self.kind.value() == "study")
        self.setFixedSize(520, self.heightForWidth(520))


def _to_read(box: QCheckBox, texts: list[str]) -> QWidget:
    shown = QPlainTextEdit("\n".join(texts[:MOST_SHOWN]), readOnly=True, tabChangesFocus=True)
    shown.setAccessibleName(box.text().removeprefix("Keep "))
    shown.setFixedHeight(96)
    if len(texts) > MOST_SHOWN:
        allow(box, "Nobody could read them all for students' names.")
        box.setText(f"{box.text()} (there are too many to read)")
    both = holder(column(box, shown, spacing=4))
    if not texts:
        both.hide()
    return both


def choose_copy(parent: QWidget, study: Study) -> CopyKind | None:
    """None if the user cancelled."""
    texts = wait_for(parent, "Looking for students' names", "No copy can be made", lambda job: extra_texts(study))
    if texts is None:
        return None
    dialog = ShareDialog(parent, study.analysis.search is not None, *texts)
    accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.chosen() if accepted else None
