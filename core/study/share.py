"""Copies of a study that identify nobody. core/study/records.py says what becomes of each field."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from core.analysis.model import Search
from core.answers.variables import group_columns
from core.data.actions import SKILL_SEPARATOR, ActionColumn, Actions, Labels, by_first_use
from core.data.dataset import Dataset
from core.data.names import are_ids
from core.data.students import Absent, Grouping, Variable
from core.explore.calendar import TimeScale, credible_clock, first_day
from core.explore.opportunities import single_skills
from core.reading.columns import natural_key
from core.study.masking import Masking
from core.study.model import Study
from core.study.records import Sharing
from core.tactics.questions import Group

PLACES = ("problem", "step", "skill")  # the fields of Actions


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
    places = _names_in(getattr(dataset.actions, kind) for kind in PLACES for dataset in study.datasets)
    places.sort(key=natural_key)
    return [guard(text) for text in dict.fromkeys(notes)], [guard(name) for name in places]


class _Coder(Masking):
    """The same student, row, problem or class gets the same code in every analysis, so they can still be compared."""

    def __init__(self, study: Study, extras: Extras) -> None:
        super().__init__(study)
        self._extras, self._datasets = extras, study.datasets
        ids = sorted({name for dataset in self._datasets for name in dataset.actions.students})
        self._place = dict(zip(ids, np.random.default_rng().permutation(len(ids)).tolist(), strict=True))
        self._covariates = _numbered("Covariate ", _own_covariates(self._datasets))
        self._compared_by = {name for analysis in study.analyses for name in analysis.questions.factors}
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
            case Sharing.PLACES:
                return self._coded_places(value, name)
            case Sharing.ACTION_LABELS:
                return _coded(value, self._action_order, self._group_codes(cast(ActionColumn, record).name))
            case Sharing.GROUPS if isinstance(record, Grouping):
                return _coded(value, self._student_order, self._group_codes(record.name))
            case Sharing.GROUPS:
                classes = _names_in(dataset.students.classes for dataset in self._datasets)
                return _coded(value, self._student_order, _numbered("Class ", classes))
            case Sharing.GROUP_NAME:
                return self._group_codes(cast(Group, record).variable).get(value, "")
            case Sharing.COVARIATES:
                return tuple((self._variable_name(label), values[self._student_order]) for label, values in value)
            case Sharing.VARIABLE_NAMES:
                return self._variable_name(value) if isinstance(value, str) else tuple(map(self._variable_name, value))
            case Sharing.CLOCK:
                return self._since_origin(cast(Actions | TimeScale, record))
            case Sharing.MEASURES:
                kept = [each for each in value if each.name in self._compared_by or not are_ids(each.values)]
                return self._reordered(kept, self._student_order)
            case Sharing.ABSENT:
                order = np.lexsort([value.classes, *(each.values for each in value.outcomes)])
                return Absent(value.classes[order], self._reordered(value.outcomes, order))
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

    def _reordered(self, variables: Iterable[Variable], order: np.ndarray) -> tuple[Variable, ...]:
        return tuple(Variable(self.text(each.name), each.values[order]) for each in variables)

    def _since_origin(self, record: Actions | TimeScale) -> np.ndarray | float:
        """Return its times less whole days, so that days and weeks are as they were but have no dates."""
        if isinstance(record, TimeScale):
            return (record.start or 0) - self._origin
        return credible_clock(record)[self._action_order] - self._origin

    @cached_property
    def _origin(self) -> float:
        times = np.concatenate([credible_clock(dataset.actions) for dataset in self._datasets])
        return first_day(times) if np.isfinite(times).any() else 0

    def _variable_name(self, name: str) -> str:
        return self._covariates.get(name) or self.text(name)

    def _group_codes(self, column: str) -> dict[str, str]:
        """Return the code of each group in this column."""
        within = [each.labels for dataset in self._datasets for each in dataset.actions.columns if each.name == column]
        groupings = (
            each for one in self._datasets for each in (*one.students.every_grouping, *one.students.categories)
        )
        between = [each.groups for each in groupings if each.name == column]
        return _numbered("Value " if within else "Group ", _names_in([*within, *between]))

    def _coded_places(self, labels: Labels, kind: str) -> Labels:
        """Return problems, steps or skills as numbers. A problem's name can be a person's, as Moodle's "User: …"."""
        every = _names_in(getattr(dataset.actions, kind) for dataset in self._datasets)
        if kind != "skill":
            return _coded(labels, self._action_order, _numbered(f"{kind.capitalize()} ", every))
        # A cell may name several skills, and each must stay one.
        names, cells = single_skills(Labels(np.arange(len(every)), tuple(every)))
        codes = list(_numbered("Skill ", names).values())
        coded = {cell: SKILL_SEPARATOR.join(codes[skill] for skill in cells[at]) for at, cell in enumerate(every)}
        return _coded(labels, self._action_order, coded)


def _names_in(columns: Iterable[Labels | None]) -> list[str]:
    return sorted({name for labels in columns if labels for name in labels.names})


def _coded(labels: Labels, order: np.ndarray, codes: Mapping[str, str]) -> Labels:
    return Labels(labels.codes[order], tuple(codes[name] for name in labels.names))


def _own_covariates(datasets: Sequence[Dataset]) -> list[str]:
    """Return the covariates that are nothing else. One that is also a test or a group must keep the name of that."""
    names: dict[str, None] = {}
    for dataset in datasets:
        students = dataset.students
        others = {*group_columns(dataset), *(each.name for each in students.measures)}
        others |= {name for outcome in students.outcomes for name in (outcome.name, *outcome.tests)}
        names |= {name: None for each in students.outcomes for name, _ in each.covariates if name not in others}
    return list(names)


def _numbered(prefix: str, names: Sequence[str]) -> dict[str, str]:
    return {name: _code(prefix, place, len(names)) for place, name in enumerate(names)}


def _code(prefix: str, place: int, among: int) -> str:
    return f"{prefix}{place + 1:0{len(str(among))}}"
