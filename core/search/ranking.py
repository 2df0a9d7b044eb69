"""Which candidate comes first."""

from core.search.model import Candidate, Ranking, SearchSettings


def ranking_of(settings: SearchSettings, has_outcome: bool) -> Ranking:
    if not has_outcome:
        return "fit"
    return settings.ranking or ("adjusted_r2" if settings.method == "published" else "fit")


def rank_key(candidate: Candidate, ranking: Ranking) -> tuple[float, int]:
    """Lower is better. Ties go to the earlier, and so simpler, candidate."""
    merit = {
        "fit": candidate.bic,
        "adjusted_r2": -(candidate.adjusted_r2 or 0),
        "extended_bic": candidate.extended_bic or 0,
    }
    return round(merit[ranking], 9), candidate.number
