"""The lists from which the user picks what to compare by. Groups, Time and Networks share the choice."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from app.state.session import Session
from app.widgets.controls import Choice, Segmented
from app.widgets.layout import row
from app.widgets.text import label
from core.answers.variables import asked_names, caption_of, factor_names, scores_of
from core.data.recipe import Recipe
from core.reading.questions import group_choices, kept_choices, label_choices, with_group, with_kept
from core.reading.shelf import Shelf


class FactorPicker(QWidget):
    """A column that the data do not hold yet is read when it is picked."""

    def __init__(self, session: Session, offers_second: bool = False) -> None:
        super().__init__()
        self._session = session
        self.first, self.second = Choice("Compare by"), Choice("And by")
        self.first.setPlaceholderText("Choose…")
        self.first.setMinimumContentsLength(16)
        self.cut = Segmented("Cut scores", [("At the median", False), ("In thirds", True)])
        more = (label("and", "muted"), self.second) if offers_second else ()
        self.setLayout(row(label("Compare by", "muted"), self.first, *more, self.cut))
        self.first.chosen.connect(self._ask)
        self.second.chosen.connect(self._ask)
        self.cut.chosen.connect(lambda thirds: session.set_questions(thirds=thirds))
        self._shown: object = None
        session.changed.connect(self._refresh)
        self._refresh()

    def _ask(self) -> None:
        session, dataset = self._session, self._session.dataset
        names = tuple(
            dict.fromkeys(str(name) for name in (self.first.value(), self.second.value()) if name is not None)
        )
        for name in (name for name in names if dataset and name not in factor_names(dataset)):
            is_group = dataset is not None and name in group_choices(dataset)
            session.read_again(partial(_with_column, name, is_group))
        session.set_questions(factors=names)

    @Slot()
    def _refresh(self) -> None:
        session, dataset = self._session, self._session.dataset
        if dataset is None or session.reader.pending or self._shown == (dataset, session.analysis.questions):
            return
        self._shown, questions = (dataset, session.analysis.questions), session.analysis.questions
        every = (*factor_names(dataset), *group_choices(dataset), *kept_choices(dataset), *label_choices(dataset))
        options = [(caption_of(name, dataset), name) for name in dict.fromkeys(every)]
        names = asked_names(dataset, questions)
        self.first.set_options(options)
        self.second.set_options([("Nothing else", None), *options])
        self.first.set_value(names[0] if names else None)
        self.second.set_value(names[1] if names[1:] else None)
        self.cut.set_value(questions.thirds)
        self.cut.setVisible(any(name in scores_of(dataset) for name in names))


def _with_column(name: str, is_group: bool, recipe: Recipe, shelf: Shelf) -> Recipe:
    return with_group(recipe, name) if is_group else with_kept(recipe, [name])
