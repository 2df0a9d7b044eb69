"""Everything the user has open."""

from dataclasses import dataclass, field

from core.analysis.model import Analysis, TacticSet
from core.analysis.settings import Settings
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.errors import InputError
from core.search.model import Candidate


@dataclass(frozen=True)
class TacticNote:
    """What the user wrote about one tactic."""

    candidate: int  # its number
    tactic: int
    name: str = ""  # blank keeps the automatic name
    notes: str = ""


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset | None = None
    settings: Settings = field(default_factory=Settings)
    analysis: Analysis | None = None  # keeps the dataset and settings it was run with
    chosen: int | None = None  # the number of the candidate on show; None: the top-ranked
    notes: tuple[TacticNote, ...] = ()
    tactics: TacticSet | None = None  # only in a copy that was shared without student data
    shared_recipe: Recipe | None = None  # only in a shared copy: what is left of how the log was read

    @property
    def stale(self) -> bool:
        done = self.analysis
        return done is not None and (done.dataset is not self.dataset or done.settings != self.settings)

    @property
    def candidate(self) -> Candidate | None:
        """The collection on show."""
        found = self.analysis.candidates if self.analysis else ()
        return next((candidate for candidate in found if candidate.number == self.chosen), found[0] if found else None)

    @property
    def recipe(self) -> Recipe | None:
        """How the log behind the tactics was read. Another log must be read alike for them to apply."""
        return (self.analysis.dataset.recipe if self.analysis else None) or self.shared_recipe

    def results(self) -> tuple[Analysis, Candidate]:
        """The analysis and the collection on show, for work that cannot do without them."""
        if self.analysis is None or self.candidate is None:
            raise InputError("This study has no results yet. Run a search first.")
        return self.analysis, self.candidate
