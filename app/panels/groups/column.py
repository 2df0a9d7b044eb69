"""The list from which the user picks the column of groups."""

from collections.abc import Iterable

from app.state.reader import Change
from app.widgets.question import QuestionPicker
from core.data.dataset import Dataset
from core.reading.questions import group_choices, with_group


class GroupPicker(QuestionPicker):
    def offered(self, dataset: Dataset) -> Iterable[tuple[str, object]]:
        return ((name, name) for name in group_choices(dataset))

    def in_use(self, dataset: Dataset) -> str | None:
        return next((grouping.name for grouping in dataset.students.groupings), None)

    def change_for(self, picked: str, dataset: Dataset) -> Change:
        return lambda recipe, shelf: with_group(recipe, picked)
