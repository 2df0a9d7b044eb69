"""Ask for a rule about labels, for a type's letter and colour, and for a filter's range."""

from collections.abc import Collection, Sequence

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QLineEdit, QWidget

from app.panels.data.page import captioned
from app.support.theme import HUES
from app.widgets.controls import Choice, Segmented
from app.widgets.form_dialog import FormDialog
from app.widgets.layout import STRETCH, row
from app.widgets.list_dialogs import editable_choice
from app.widgets.text import label
from core import apa
from core.data.actions import ATTEMPT, HINT, ActionType
from core.data.recipe import IGNORE, Filter, LabelRule
from core.data.remarks import first_few
from core.reading.codebook import LETTERS, fits

MATCHES = {"contains": "contains", "starts": "starts with"}
_OTHER = "other"


def _field(name: str, text: str, hint: str = "") -> QLineEdit:
    field = QLineEdit(text, placeholderText=hint)
    field.setAccessibleName(name)
    return field


def ask_rule(
    parent: QWidget, labels: Sequence[str], chosen: Collection[str], types: Sequence[str], text: str
) -> LabelRule | None:
    """Return a rule, or None if the user cancelled or left it blank. They gave the `chosen` labels a meaning before."""
    match = Choice("A label that", [(caption, name) for name, caption in MATCHES.items()])
    wanted = _field("Text", text)
    meaning = editable_choice("Means", dict.fromkeys([ATTEMPT.name, HINT.name, IGNORE, *types]), text)
    found = label(role="muted", wrap=True)

    def rule() -> LabelRule:
        return LabelRule(match.value(), wanted.text().strip(), meaning.currentText().strip())  # type: ignore[arg-type]

    def show_found() -> None:
        fitting = [name for name in labels if rule().text and fits(rule(), name)]
        sentence = f"It fits {apa.counted(len(fitting), 'label')}" + (f": {first_few(fitting, 5)}." if fitting else ".")
        if kept := [name for name in fitting if name in chosen]:
            sentence += f" The meaning that you chose stays for {first_few(kept, 3)}."
        found.setText(sentence)

    wanted.textChanged.connect(show_found)
    match.chosen.connect(show_found)
    show_found()
    note = "Type a new name, or choose a type. The rule also holds for the labels of another course."
    fields = row(captioned(match), (captioned(wanted), 1), (captioned(meaning), 1))
    is_used = FormDialog(parent, "Add a rule", note, [fields, found, STRETCH], "Use").ask(620, 230)
    return rule() if is_used and rule().text and rule().meaning else None


def ask_looks(parent: QWidget, kind: ActionType) -> ActionType | None:
    """The type with the letter and colour that the user chose; None if they cancelled."""
    letter = Choice("Letter", [(each, each) for each in dict.fromkeys([*LETTERS[:26], kind.letter])])
    letter.set_value(kind.letter)
    colour = Choice("Colour")

    def offer(chosen: str) -> None:
        names = {"": "Automatic", **{hue: name for name, hue in HUES.items()}}
        names.setdefault(chosen, chosen)
        colour.set_options([*((name, hue) for hue, name in names.items()), ("Another…", _OTHER)])
        for place, hue in enumerate(names):
            swatch = QPixmap(14, 14)
            swatch.fill(QColor(hue or "transparent"))
            colour.setItemIcon(place, QIcon(swatch))
        colour.set_value(chosen)

    def pick_another(chosen: object) -> None:
        if chosen == _OTHER:
            picked = QColorDialog.getColor(QColor(kind.colour or "gray"), colour)
            offer(picked.name() if picked.isValid() else kind.colour)

    offer(kind.colour)
    colour.chosen.connect(pick_another)
    note = "They stand for this type in every sequence and figure. A type that has this letter now gets another."
    fields = row(captioned(letter), captioned(colour))
    if not FormDialog(parent, f"Letter and colour of “{kind.name}”", note, [fields], "Use").ask():
        return None
    return ActionType(kind.name, str(letter.value()), str(colour.value()))


def keep_or_leave(rule: Filter) -> Segmented:
    keep = Segmented("Filter", [("Keep only these", True), ("Leave these out", False)])
    keep.set_value(rule.keep)
    return keep


def ask_range(parent: QWidget, rule: Filter, cells: Sequence[str]) -> Filter | None:
    """`cells` are some of the column's. None if the user cancelled."""
    keep, low, high = keep_or_leave(rule), _field("From", rule.low, "no end"), _field("To", rule.high, "no end")
    note = (
        "Write numbers, or dates like 2024-03-14, with a time like 09:30 if you wish. Both ends count. "
        f"Its first cell is {first_few(cells[:1])}."
    )
    fields = row(captioned(low), captioned(high))
    if not FormDialog(parent, f"Filter by a range of “{rule.column}”", note, [keep, fields], "Use").ask(440):
        return None
    return Filter(rule.column, (), bool(keep.value()), low.text().strip(), high.text().strip())
