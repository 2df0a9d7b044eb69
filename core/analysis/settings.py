"""An analysis's settings, and those of them that a data set allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.data.actions import Actions
from core.data.dataset import Dataset
from core.search.model import BLIND_RANKINGS, SearchSettings
from core.sequences.alphabet import Coding

SWEPT_TAU = (3.0, 6.0, 9.0, 12.0)


@dataclass(frozen=True)
class Settings:
    coding: Coding = field(default_factory=Coding)
    search: SearchSettings = field(default_factory=SearchSettings)
    evidence: bool = True
    sweep: tuple[Coding, ...] = ()  # codings to compare with `coding`; it may be among them
    adopted: int | None = None  # the number of tactics that the user took in place of the search's own choice

    def with_types_renamed(self, names: Mapping[str, str]) -> "Settings":
        """Return them with each action type under its new name, where `names` gives one."""
        coding, *sweep = (each.with_types_renamed(names) for each in (self.coding, *self.sweep))
        return replace(self, coding=coding, sweep=tuple(sweep))


def allowed_settings(settings: Settings, dataset: Dataset) -> Settings:
    """Without the choices that these data do not allow. Set-up shows these, and a search uses them.

    The choices themselves are kept until then, so that trying another column under Data does not lose them.
    """
    actions = dataset.actions

    def fit(coding: Coding) -> Coding:
        if coding.level not in (None, *actions.levels):
            coding = replace(coding, level=None)
        if actions.duration is None:
            return replace(coding, tau=(), type_tau=())
        names = {kind.name for kind in actions.types}
        return replace(coding, type_tau=tuple(own for own in coding.type_tau if own[0] in names))

    search = settings.search
    if not dataset.outcome:
        ranking = search.ranking if search.ranking in BLIND_RANKINGS else None
        search = replace(search, method=SearchSettings.method, ranking=ranking)
    sweep = tuple(dict.fromkeys(fit(other) for other in settings.sweep if other.level in (None, *actions.levels)))
    return replace(settings, coding=fit(settings.coding), search=search, sweep=sweep if settings.evidence else ())


def codings_of(actions: Actions, settings: Settings) -> list[Coding]:
    """The main coding first, then the rest of the sweep, each with its level filled in."""
    codings = (each.shaped_like(settings.coding) for each in (settings.coding, *settings.sweep))
    return list(dict.fromkeys(replace(each, level=each.level or actions.levels[0]) for each in codings))


def default_sweep(actions: Actions) -> tuple[Coding, ...]:
    """Several τ at the log's two finest levels."""
    levels = [level for level in actions.levels if level != "student"][:2] or actions.levels
    taus = [()] if actions.duration is None else [(tau,) for tau in SWEPT_TAU]
    return tuple(Coding(level, tau) for level in levels for tau in taus)
