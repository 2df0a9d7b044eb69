"""A log and its scores, read and matched."""

from dataclasses import dataclass

from core.data.actions import Actions, Labels, Outcome
from core.data.check import DataCheck
from core.data.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    actions: Actions
    outcome: Outcome | None = None
    groups: Labels | None = None  # one code per student
    simulated: bool = False
    recipe: Recipe | None = None  # with the guesses filled in; None if it was not read from files
    check: DataCheck | None = None

    @property
    def untimed(self) -> bool:
        """The log has no time or duration at all, so going on without τ needs no asking.

        A clock in whole minutes gives no durations either, but that loss is the user's to accept.
        """
        has_clock = self.recipe is not None and bool(self.recipe.role("time") or self.recipe.role("duration"))
        return self.actions.duration is None and not has_clock
