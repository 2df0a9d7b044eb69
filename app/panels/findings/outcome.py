"""The list from which the user picks the outcome."""

from collections.abc import Iterable
from dataclasses import replace

from app.state.reader import Change
from app.widgets.list_dialogs import ask_number
from app.widgets.question import QuestionPicker
from core.data.dataset import Dataset
from core.reading.questions import OutcomeChoice, outcome_choices

CAPTIONS = {"gain": "Gain: post − pre", "normalized": "Normalized gain", "post": "Post, allowing for pre"}
WHY_MAXIMUM = "Normalized gain is the part of the possible gain that a student made. What is full marks on the tests?"


class OutcomePicker(QuestionPicker):
    def offered(self, dataset: Dataset) -> Iterable[tuple[str, object]]:
        return ((CAPTIONS.get(each.kind, each.column), each) for each in outcome_choices(dataset))

    def in_use(self, dataset: Dataset) -> OutcomeChoice | None:
        return OutcomeChoice.of(dataset.outcome) if dataset.outcome else None

    def change_for(self, picked: OutcomeChoice, dataset: Dataset) -> Change | None:
        recipe = dataset.recipe
        if picked.kind != "normalized" or (recipe and (recipe.maximum or recipe.score_tests)):
            return lambda recipe, shelf: picked.chosen_in(recipe)
        maximum = ask_number(self, "Highest possible score", WHY_MAXIMUM, 100)
        if maximum is None:
            return None
        return lambda recipe, shelf: picked.chosen_in(replace(recipe, maximum=maximum))
