"""An analysis's settings, and those of them that a data set allows."""

from dataclasses import dataclass, field, replace

from core.data.dataset import Dataset
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding


@dataclass(frozen=True)
class Settings:
    coding: Coding = field(default_factory=Coding)
    search: SearchSettings = field(default_factory=SearchSettings)
    evidence: bool = True
    sweep: tuple[Coding, ...] = ()  # codings to compare with `coding`; it may be among them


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

    search = settings.search if dataset.outcome else replace(settings.search, method="recommended", ranking=None)
    sweep = tuple(dict.fromkeys(fit(other) for other in settings.sweep if other.level in (None, *actions.levels)))
    return replace(settings, coding=fit(settings.coding), search=search, sweep=sweep if settings.evidence else ())
