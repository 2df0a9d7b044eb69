"""Copies of a study that identify nobody. core/study/records.py says what becomes of each field."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from core.analysis.model import Search
from core.data.actions import Actions, Labels, by_first_use
from core.data.dataset import Dataset
from core.reading.columns import natural_key
from core.study.masking import Masking
from core.study.model import Study
from core.study.records import Sharing

# By the name of their field: what numbered labels are called, and where a data set has labels of that kind.
_LABELS: dict[str, tuple[str, Callable[[Dataset], list[Labels | None]]]] = {
    "problem": ("Problem", lambda dataset: [dataset.actions.problem]),
    "step": ("Step", lambda dataset: [dataset.actions.step]),
    "skill": ("Skill", lambda dataset: [dataset.actions.skill]),
    "classes": ("Class", lambda dataset: [dataset.students.classes]),
    "groups": (
        "Group",
        lambda dataset: [
            grouping.groups for grouping in (*dataset.students.every_grouping, *dataset.students.categories)
        ],
    ),
    "labels": ("Value", lambda dataset: [column.labels for column in dataset.actions.columns]),
}


@dataclass(frozen=True)
class Extras:
    """What a coded copy keeps only if the user ticks it, after reading it."""

    notes: bool = False
    places: bool = False  # the names of problems and steps


def with_coded_students(study: Study, extras: Extras | None = None) -> Study:
    """Every analysis, with its data and results. Students are shuffled, since their order alone would name them."""
    return _Coder(study, extras or Extras()).of(study)


def tactics_only(study: Study) -> Study:
    """The collection on show, which can be looked at and applied, and nothing about any student."""
    return Study(tactics=_Coder(study, Extras()).of(study.portable_tactics()))


def extra_texts(study: Study) -> tuple[list[str], list[str]]:
    """The notes, and the names of problems and steps, as they would stand in a copy that kept them."""
    guard = study.guard
    notes = [note.notes for analysis in study.analyses for note in analysis.notes if note.notes]
    kinds = (_LABELS[name][1] for name in ("problem", "step", "skill"))
    labels = [each for among in kinds for dataset in study.datasets for each in among(dataset) if each]
    places = sorted({name for each in labels for name in each.names}, key=natural_key)
    return [guard(text) for text in dict.fromkeys(notes)], [guard(name) for name in places]


class _Coder(Masking):
    """The same student, row, problem or class gets the same code in every analysis, so they can still be compared."""

    def __init__(self, study: Study, extras: Extras) -> None:
        super().__init__(study)
        self._extras, self._datasets = extras, study.datasets
        ids = sorted({name for dataset in self._datasets for name in dataset.actions.students})
        self._place = dict(zip(ids, np.random.default_rng().permutation(len(ids)).tolist(), strict=True))
        covariates = (name for each in self._datasets for one in each.students.outcomes for name, _ in one.covariates)
        self._covariates = _numbered("Covariate ", list(dict.fromkeys(covariates)))
        self._actions: Actions | None = None  # those of the data set that the record in hand is about

    def record(self, value: Any) -> Any:
        if isinstance(value, Dataset | Search):
            self._turn_to(value.actions if isinstance(value, Dataset) else value.dataset.actions)
        if isinstance(value, Dataset):
            value = replace(value, first_recipe=value.recipe_for_other_logs)
        return super().record(value)

    def field(self, record: object, name: str, sharing: Sharing) -> Any:
        value = getattr(record, name)
        match sharing:
            case _ if value is None:
                return None
            case Sharing.PRIVATE | Sharing.READING:
                return MISSING
            case Sharing.NOTES if not self._extras.notes:
                return MISSING
            case Sharing.DATASET_NAME:
                return "Shared study"
            case Sharing.STUDENT_IDS:
                return tuple(_code("S", place, len(self._place)) for place in np.sort(self._places).tolist())
            case Sharing.PER_STUDENT:
                return value[self._student_order]
            case Sharing.PER_ACTION:
                return value[self._action_order]
            case Sharing.OWNERS:
                return np.argsort(self._student_order).astype(np.int32)[value][self._action_order]
            case Sharing.ROWS:
                rows = np.searchsorted(self._every_row, self._row_keys(cast(Actions, record))) + 1
                return rows.astype(np.int32)[self._action_order]
            case Sharing.RUNS:
                runs = value[self._action_order]
                return np.where(runs < 0, -1, by_first_use(runs)).astype(np.int32)
            case Sharing.PLACES if self._extras.places:
                return Labels(value.codes[self._action_order], self.text(value.names))
            case Sharing.PLACES | Sharing.ACTION_LABELS:
                return self._coded_labels(value, self._action_order, name)
            case Sharing.GROUPS:
                return self._coded_labels(value, self._student_order, name)
            case Sharing.COVARIATES:
                return tuple((self._covariates[label], values[self._student_order]) for label, values in value)
            case Sharing.COVARIATE_NAMES:
                return tuple(self._covariates.get(label) or self.text(label) for label in value)
        return super().field(record, name, sharing)

    def _turn_to(self, actions: Actions) -> None:
        if actions is not self._actions:
            self._actions, self._places = actions, self._places_of(actions)
            self._student_order = np.argsort(self._places)
            self._action_order = np.argsort(self._places[actions.student], kind="stable")

    def _places_of(self, actions: Actions) -> np.ndarray:
        return np.array([self._place[name] for name in actions.students], np.int64)

    def _row_keys(self, actions: Actions) -> np.ndarray:
        return self._places_of(actions)[actions.student] << 32 | actions.row

    @cached_property
    def _every_row(self) -> np.ndarray:
        every = dict.fromkeys(dataset.actions for dataset in self._datasets)
        return np.unique(np.concatenate([self._row_keys(actions) for actions in every]))

    def _coded_labels(self, labels: Labels, order: np.ndarray, field_name: str) -> Labels:
        """Numbered in alphabetical order. Even a problem's name can be a person's, as in Moodle's "User: …"."""
        word, among = _LABELS[field_name]
        every = {name for dataset in self._datasets for each in among(dataset) if each for name in each.names}
        codes = _numbered(f"{word} ", sorted(every))
        names = sorted(codes[name] for name in labels.names)
        place = np.append(np.searchsorted(names, [codes[name] for name in labels.names]), -1).astype(np.int32)
        return Labels(place[labels.codes[order]], tuple(names))


def _numbered(prefix: str, names: Sequence[str]) -> dict[str, str]:
    return {name: _code(prefix, place, len(names)) for place, name in enumerate(names)}


def _code(prefix: str, place: int, among: int) -> str:
    return f"{prefix}{place + 1:0{len(str(among))}}"
