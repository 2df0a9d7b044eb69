"""A log and its scores, read and matched."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.data.actions import Actions
from core.data.check import DataCheck
from core.data.recipe import Recipe
from core.data.students import Outcome, Students
from core.tables.held import HeldTable


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    actions: Actions
    students: Students = field(default_factory=Students)
    simulated: bool = False
    recipe: Recipe | None = None  # with the guesses filled in; None if it was not read from tables
    check: DataCheck | None = None
    tables: tuple[HeldTable, ...] = ()  # the log and then the scores, from which it can be read again
    first_recipe: Recipe | None = None  # how the real log was read, where `recipe` is gone or reads a stand-in
    name_digests: tuple[int, ...] = ()  # of the words of names that it does not hold, for the guard to know them by

    @property
    def outcome(self) -> Outcome | None:
        """The one on show."""
        return self.students.outcomes[0] if self.students.outcomes else None

    @property
    def class_codes(self) -> np.ndarray:
        """Each student's class, or -1 where it is unknown. With no column of classes, all are in one."""
        classes = self.students.classes
        return classes.codes if classes else np.zeros(len(self.actions.students), np.int32)

    @property
    def known_ids(self) -> set[str]:
        """Every id that its files held, those of students who were left out too."""
        listed = (pair for each in (self.check.lists if self.check else ()) for pair in each.ids)
        excluded = self.recipe.excluded if self.recipe else ()
        return {*self.actions.students, *excluded, *(name for pair in listed for name in pair.split(" ≈ "))}

    @property
    def untimed(self) -> bool:
        """The log has no duration, and no time but perhaps the day, so going without τ needs no asking.

        A clock in whole minutes gives no durations either, but the user is told of that loss.
        """
        has_clock = self.recipe is not None and bool(self.recipe.role("time") or self.recipe.role("duration"))
        has_only_days = self.check is not None and any(how.kind == "whole-days" for how in self.check.timing)
        return self.actions.duration is None and (has_only_days or not has_clock)

    @property
    def in_file_order(self) -> bool:
        """Nothing but the order of the log's rows says which work came first."""
        recipe = self.recipe_for_other_logs
        is_unordered = recipe is not None and not (recipe.role("time") or recipe.role("order"))
        return is_unordered or bool(self.check and self.check.in_file_order)

    @property
    def recipe_for_other_logs(self) -> Recipe | None:
        """How another export must be read to give the same action types."""
        first, now = self.first_recipe, self.recipe
        return first.with_types_of(now) if first and now else first or now

    @cached_property
    def _labels_by_type(self) -> dict[str, set[str]]:
        recipe = self.recipe_for_other_logs
        labels: dict[str, set[str]] = {}
        for label, kind in recipe.meanings if recipe else ():
            labels.setdefault(kind, set()).add(label)
        return labels

    def labels_of(self, type_name: str) -> tuple[str, ...]:
        """Return the log's own labels for an action type. They stay the same when the type is renamed."""
        return tuple(sorted(self._labels_by_type.get(type_name, ())))

    def same_type(self, name: str, labels: Collection[str]) -> str | None:
        """Return today's name of the action type that once had this name and these labels, or None if it is gone.

        That is the type with just these labels, or else the one of that name, unless its labels have all left it.
        """
        wanted, names = set(labels), [kind.name for kind in self.actions.types]
        meant = {kind for kind, own in self._labels_by_type.items() if not own.isdisjoint(wanted)}
        renamed = (kind for kind in names if kind in meant and self._labels_by_type[kind] == wanted)
        return next(renamed, name if name in names and (name in meant or not meant) else None)

    def renamed_since(self, before: "Dataset") -> dict[str, str]:
        """Return the new name of each action type that had another in an earlier data set."""
        names = {kind.name: self.same_type(kind.name, before.labels_of(kind.name)) for kind in before.actions.types}
        return {old: new for old, new in names.items() if new and new != old}

    @property
    def times_hint_reading(self) -> bool:
        """Whether a hint's duration is the time spent on it, and not the wait before asking for it."""
        recipe = self.recipe_for_other_logs
        if recipe is None:
            return False
        if recipe.hints_until_next or recipe.timing == "until-next":
            return True
        # DataShop's column of durations looks backward, as the clock does.
        return recipe.preset != "datashop" and any(map(recipe.role, ("duration", "end", "status")))
