"""A study's values with all the user's text put through the guard, for reports and whatever else is passed on."""

from dataclasses import MISSING, is_dataclass, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from core.answers.variables import references_of
from core.data.roles import ROLES
from core.study.model import Analysis, Study
from core.study.records import RECORDS, Sharing

Value = TypeVar("Value")
# So that the summary, the report and the exports of one study share their tactics and answers.
_masked: WeakKeyDictionary[Study, Analysis] = WeakKeyDictionary()


class Masking:
    """Rebuilds each record from the fields that RECORDS lists, so nothing else can pass."""

    def __init__(self, study: Study) -> None:
        self._guard = study.guard
        self._done: dict[int, tuple[object, Any]] = {}  # so that what was one object stays one

    def of(self, value: Value) -> Value:
        return self._walk(value, is_users=False)

    def text(self, value: Value) -> Value:
        """For a text of the user's, or a tuple of them."""
        return self._walk(value, is_users=True)

    def record(self, value: Any) -> Any:
        if isinstance(value, Analysis):
            value = _with_references_settled(value)
        kept = {name: self.field(value, name, sharing) for name, sharing in RECORDS[type(value)].items()}
        return type(value)(**{name: part for name, part in kept.items() if part is not MISSING})

    def field(self, record: object, name: str, sharing: Sharing) -> Any:
        """The field's new value, or MISSING to leave it at its default."""
        value = getattr(record, name)
        match sharing:
            case Sharing.SOURCE:
                return MISSING
            case Sharing.LOG_ROLES:
                return tuple((role, self.text(columns)) for role, columns in value if ROLES[role].file == "log")
            case Sharing.TEST_UNITS:
                return tuple((self.text(unit), use) for unit, use in value)
            case Sharing.KEPT | Sharing.STUDENT_IDS:
                return self.of(value)
        return self.text(value)

    def _walk(self, value: Any, is_users: bool) -> Any:
        if isinstance(value, str):
            return self._guard(value) if is_users else value
        if isinstance(value, tuple):
            return tuple(self._walk(part, is_users) for part in value)
        if not is_dataclass(value):
            return value
        if id(value) not in self._done:
            self._done[id(value)] = value, self.record(value)
        return self._done[id(value)][1]


def _with_references_settled(analysis: Analysis) -> Analysis:
    """Return it with the reference groups that follow from their names stored, as the user's own choices are.

    No other figure depends on any text, so none changes when the text is masked or coded.
    """
    questions = analysis.questions
    for dataset in Study((analysis,)).datasets:
        questions = replace(questions, references=references_of(dataset, questions))
    return replace(analysis, questions=questions)


def masked_analysis(study: Study) -> Analysis:
    """The analysis on show, with no student's name in any text but the list of ids itself."""
    if study not in _masked:
        _masked[study] = _mask_analysis(study)
    return _masked[study]


def _mask_analysis(study: Study) -> Analysis:
    search, masked = study.analysis.search, Masking(study).of(study.analysis)
    if search and masked.search and masked.search.dataset.actions.types == search.dataset.actions.types:
        # The symbols are the same, so the sequences need not be cut, nor sorted into tactics, again.
        return replace(masked, search=replace(masked.search, runs=search.runs, logs=search.logs))
    return masked
