"""Which candidate comes first."""

from collections.abc import Iterable

from core.search.methods import METHODS
from core.search.model import BLIND_RANKINGS, Candidate, OutcomeFit, Ranking, SearchSettings


def ranking_of(settings: SearchSettings, has_outcome: bool) -> Ranking:
    """The one that was asked for, or else the method's own; but without an outcome, one that needs none."""
    wishes = (settings.ranking, METHODS[settings.method].usual_ranking)
    return next((wish for wish in wishes if wish and (has_outcome or wish in BLIND_RANKINGS)), "fit")


def merit(candidate: Candidate, fit: OutcomeFit | None, ranking: Ranking) -> float:
    """The figure that it is ranked by: BIC, adjusted R² or extended BIC."""
    if ranking in BLIND_RANKINGS or fit is None:
        return candidate.bic
    return fit.adjusted_r2 if ranking == "adjusted_r2" else fit.extended_bic


def ranked(candidates: Iterable[Candidate], fits: Iterable[OutcomeFit], ranking: Ranking) -> list[Candidate]:
    """Best first. Ties go to the earlier, and so simpler, candidate."""
    by_number, sign = {fit.candidate: fit for fit in fits}, -1 if ranking == "adjusted_r2" else 1

    def place(candidate: Candidate) -> tuple[float, int]:
        if ranking == "replication" and candidate.rung:
            return candidate.rung.reason is None, candidate.number
        return round(sign * merit(candidate, by_number.get(candidate.number), ranking), 9), candidate.number

    return sorted(candidates, key=place)
