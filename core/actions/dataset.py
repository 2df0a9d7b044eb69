"""A log and its scores, read and matched."""

from dataclasses import dataclass

from core.actions.model import Actions, Labels, Outcome


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    actions: Actions
    outcome: Outcome | None = None
    groups: Labels | None = None  # one code per student
    simulated: bool = False
