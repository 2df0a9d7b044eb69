"""The other outcomes and groups that a data set could be asked about, and the recipes that ask."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from core.data.dataset import Dataset
from core.data.recipe import Recipe, source_of
from core.data.roles import ROLES, is_weight, usual_column
from core.data.students import POST_TEST, Outcome, OutcomeKind
from core.errors import InputError
from core.reading.assign import key_of, with_student_roles
from core.reading.shelf import Shelf
from core.tables.held import categories_in
from core.tables.table import plain


@dataclass(frozen=True)
class OutcomeChoice:
    kind: OutcomeKind
    column: str = ""  # where the kind is "column"

    @classmethod
    def of(cls, outcome: Outcome) -> "OutcomeChoice":
        return cls(outcome.kind, outcome.name if outcome.kind == "column" else "")

    def chosen_in(self, recipe: Recipe) -> Recipe:
        is_a_column = self.column and not (recipe.score_tests and self.column == POST_TEST)
        return replace(recipe.with_roles({"outcome": (self.column,) if is_a_column else ()}), outcome=self.kind)


def outcome_choices(dataset: Dataset) -> list[OutcomeChoice]:
    """Its own outcomes, what its two tests give, and the measures among its scores that have no other role."""
    recipe, outcome = dataset.recipe or Recipe(), dataset.outcome
    has_tests = (
        (recipe.score_tests and "pre" in dict(recipe.units).values())
        or (recipe.role("pre") and recipe.role("post"))
        or (outcome and outcome.kind != "column")
    )
    kinds: tuple[OutcomeKind, ...] = ("gain", "normalized", "post") if has_tests else ()
    in_use = {name for role, names in recipe.columns if role not in ("outcome", "extra") for name in names}
    measures = (name for table in dataset.tables[1:] for name in table.measures)
    columns = [name for name in measures if name not in in_use and not is_weight(name)]
    choices = [*map(OutcomeChoice, kinds), *map(OutcomeChoice.of, dataset.students.outcomes)]
    return list(dict.fromkeys([*choices, *(OutcomeChoice("column", name) for name in columns)]))


def group_choices(dataset: Dataset) -> list[str]:
    """Its own groupings, and the other columns of its scores that could be one."""
    key = dataset.recipe.role("score-student") if dataset.recipe else ()
    others = (name for table in dataset.tables[1:] for name in table.categories if name not in key)
    return list(dict.fromkeys([*(grouping.name for grouping in dataset.students.groupings), *others]))


def with_group(recipe: Recipe, column: str) -> Recipe:
    """With this column as the first of its groupings."""
    return recipe.with_roles({"group": tuple(dict.fromkeys((column, *recipe.role("group"))))})


def with_groups_from(recipe: Recipe, shelf: Shelf, path: Path) -> Recipe:
    """With one more file about the students, and its likeliest column as a grouping. All else stays as it is."""
    shelf.forget([path])
    added = source_of(path)
    recipe = replace(recipe, scores=(*(old for old in recipe.scores if old.paths != added.paths), added))
    recipe = recipe if recipe.role("score-student") else recipe.without_roles(["score-student"])
    table = shelf.scores(recipe)[-1]
    recipe = with_student_roles(recipe, shelf.log(recipe), shelf.scores(recipe))
    columns = [name for name in categories_in(table) if name not in key_of(recipe, table)]
    if not columns:
        raise InputError(f"No column of {table.name} divides the students into a few groups.")
    return with_group(recipe, usual_column(ROLES["group"], ((name, plain(name)) for name in columns)) or columns[0])


def kept_choices(dataset: Dataset) -> list[str]:
    """The columns of its scores that hold a number or a few words per student, and have no role."""
    in_use = {name for _, names in (dataset.recipe.columns if dataset.recipe else ()) for name in names}
    names = (name for table in dataset.tables[1:] for name in (*table.measures, *table.categories))
    return [name for name in dict.fromkeys(names) if name not in in_use]


def label_choices(dataset: Dataset) -> list[str]:
    """The columns of its log that might label what students did."""
    in_use = {name for role, names in (dataset.recipe.columns if dataset.recipe else ()) for name in names}
    others = (name for table in dataset.tables[:1] for name in table.categories if name not in in_use)
    return list(dict.fromkeys([*(column.name for column in dataset.actions.columns), *others]))


def with_kept(recipe: Recipe, columns: Iterable[str]) -> Recipe:
    return recipe.with_roles({"extra": tuple(dict.fromkeys((*recipe.role("extra"), *columns)))})
