"""The Results paragraph, for a paper. It claims no more than the verdict."""

from collections.abc import Iterator

from core import apa
from core.answers.links import LinkAnswer, omnibus_phrase
from core.answers.verdict import standing, verdict_of
from core.evidence.model import Chance, Evidence
from core.stats.design import design_of
from core.wording import glossary
from core.wording.evidence import RIVALS, explained, higher_value, listed, percent


def results_paragraph(links: LinkAnswer) -> str:
    """The `links` are the leading collection's."""
    return " ".join([*_tactics(links), *_outcome(links)])


def _tactics(links: LinkAnswer) -> Iterator[str]:
    tactics, replication = links.tactics, links.tactics.replication
    each = [f"{apa.quoted(tactic.name)} ({apa.share(tactic.share)})" for tactic in tactics]
    sequences = apa.counted(len(tactics.sequences), "sequence")
    yield f"The {sequences} fell into {apa.counted(len(tactics), 'tactic')}: {listed(each)}."
    if replication and len(tactics) > 1:
        yield (
            f"Separate searches found {replication.found_again.sum()} of them again "
            f"(adjusted Rand index {apa.bounded(replication.rand_index)})."
        )


def _outcome(links: LinkAnswer) -> Iterator[str]:
    tactics, search, outcome = links.tactics, links.tactics.search, links.tactics.outcome
    if outcome:
        y = design_of(outcome, None, tactics.log.active).y
        among = f"Among the {apa.counted(len(y), 'student')} with an outcome,"
        if outcome.two_values:
            yield f"{among} {apa.share(y.mean())} had {higher_value(tactics.dataset)}."
        else:
            yield f"{among} {outcome.name} averaged {apa.number(y.mean())} (SD = {apa.number(y.std(ddof=1))})."
    headline, evidence = standing(search).headline, search.evidence
    if not (verdict_of(search) and evidence.chance and evidence.new_students and len(tactics) > 1):
        yield headline
        return
    yield f"{headline.removesuffix('.')} ({_p_values(evidence, evidence.chance)})."
    if links.omnibus:
        yield f"The test that the kinds of student differ gave {omnibus_phrase(links.omnibus)}."
    for tactic, link in zip(tactics, links.links, strict=True):
        if link.is_claimed:
            yield f"{apa.quoted(tactic.name)} went with {links.goes_with(link.effect)} ({links.figures(tactic.index)})."
    yield explained(evidence.new_students)
    if not evidence.has_link and evidence.chance.detectable_r2:
        yield f"Power was 80% for tactics that explain {percent(evidence.chance.detectable_r2)} of the variance."


def _p_values(evidence: Evidence, chance: Chance) -> str:
    figures = [glossary.P.phrase(chance.p)]
    figures += [f"{RIVALS[rival.kind].lower()}, {glossary.P.phrase(rival.p)}" for rival in evidence.rivals]
    if evidence.pre_test:
        figures.append(f"allowing for the pre-test, at most {glossary.P.phrase(max(evidence.pre_test.p_values))}")
    return "; ".join(figures)
