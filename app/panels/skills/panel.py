"""The next opportunity, learning curves, and tactics by skill and by problem."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

from app.panels.answer_view import AnswerTabs, AnswerView
from app.panels.panel import Panel
from app.state.reader import Change
from app.widgets.controls import Choice, Segmented
from app.widgets.layout import row
from app.widgets.question import QuestionPicker
from app.widgets.text import label
from core.answers.answer import Answer
from core.answers.curves import learning_curve
from core.answers.hot_spots import PlaceKind, hot_spots
from core.answers.next_opportunity import next_opportunity
from core.data.dataset import Dataset
from core.explore.opportunities import single_skills
from core.reading.variables import skill_models
from core.tactics.tactics import Tactics


class SkillModelPicker(QuestionPicker):
    def offered(self, dataset: Dataset) -> Iterable[tuple[str, object]]:
        models = {name: columns for table in dataset.tables[:1] for name, columns in skill_models(table).items()}
        return (models | {own[0]: own for own in [self.in_use(dataset)] if own}).items()

    def in_use(self, dataset: Dataset) -> tuple[str, ...]:
        return dataset.recipe.role("skill") if dataset.recipe else ()

    def change_for(self, picked: tuple[str, ...], dataset: Dataset) -> Change:
        return lambda recipe, shelf: recipe.with_roles({"skill": picked})


class SkillsPanel(Panel):
    def build(self) -> None:
        self.model = SkillModelPicker("Skill model", self.session)
        self.tools.addLayout(row(label("Skill model", "muted"), self.model))
        self.next = AnswerView(self, "No next opportunity", lambda: next_opportunity)
        self.skill = Choice("Skill")
        self.skill.setMinimumContentsLength(32)
        self.curve = AnswerView(self, "No learning curve", self._curve, self.skill)
        self.skill.chosen.connect(self.curve.ask)
        self.kind = Segmented("Tactics by", [("By skill", "skill"), ("By problem", "problem")])
        self.spots = AnswerView(self, "Nothing to map", self._spots, self.kind)
        self.kind.chosen.connect(self.spots.ask)
        views = {
            "The next opportunity": self.next,
            "Learning curves": self.curve,
            "Where students struggle": self.spots,
        }
        self.tabs = AnswerTabs("Questions about skills", views)
        self.body.addWidget(self.tabs)

    def refresh(self) -> None:
        assert self.session.search
        skills, before = self.session.search.dataset.actions.skill, self.skill.currentText()
        names = single_skills(skills)[0] if skills else ()
        self.skill.set_options([("All skills", None), *((name, index) for index, name in enumerate(names))])
        self.skill.set_value(names.index(before) if before in names else None)
        self.skill.setVisible(bool(names))
        if not names:
            self.kind.set_value("problem")
        # With skills in hand, it is the level that stands in the way.
        caption, stage = ("Go to Set-up", "setup") if names else ("Go to Data", "data")
        for view in (self.next, self.curve, self.spots):
            view.remedy = caption, partial(self.session.go, stage)
        self.tabs.refresh()

    def _curve(self) -> Callable[[Tactics], Answer]:
        return partial(learning_curve, skill=cast(int | None, self.skill.value()))

    def _spots(self) -> Callable[[Tactics], Answer]:
        return partial(hot_spots, kind=cast(PlaceKind, self.kind.value()))
