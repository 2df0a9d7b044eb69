"""Fewer or more tactics than the search recommends, and a single one."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis.ask import ask
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.checks import checks
from core.answers.choice import about_the_choice
from core.answers.links import links_of
from core.answers.splits import splits_of
from core.answers.verdict import verdict_of
from core.data.students import Outcome
from core.evidence.model import ALPHA
from core.jobs import Job
from core.report.content import compose
from core.report.parts import ReportChoices
from core.simulate.students import World, simulate
from core.study.model import Study
from core.tactics.tactics import Tactics
from core.wording.methods import methods_paragraph
from tests.support import asked, leading, plain, reopened, with_evidence, with_outcomes


def adopting(search, tactics):
    return ask(search, search.dataset, replace(search.settings, adopted=tactics), Job(threads=1))


def test_an_adopted_collection_gets_its_own_checks(small_search, tmp_path):
    search = adopting(small_search, 2)
    assert len(search.leader.collection) == 2
    assert search.evidence.replication is search.leader.replication
    assert search.evidence.chance.p >= small_search.evidence.chance.p
    assert search.evidence.new_students.r2 != small_search.evidence.new_students.r2
    assert verdict_of(search)
    assert "allow for that choice" in methods_paragraph(search)
    assert "recommended 4 tactics instead" in about_the_choice(leading(search))[0]
    assert reopened(Study.of(search), tmp_path).analysis.search.findings.is_adopted


def test_adopting_the_recommended_collection_is_no_choice(small_search):
    back = adopting(adopting(small_search, 2), small_search.leader.number)
    assert plain(back.findings, without=["seconds"]) == plain(small_search.findings, without=["seconds"])


def test_links_of_a_picked_collection_allow_for_every_tactic_on_offer(small_search):
    usual, adopted = (with_evidence(each, chance=None) for each in (small_search, adopting(small_search, 2)))
    unpicked, picked = (links_of(Tactics(each, small_search.leader)).links for each in (usual, adopted))
    on_offer = 1 + sum(range(3, 9))  # one tactic has no link, and two have one between them
    assert [link.p for link in picked] == pytest.approx([min(1, link.p * on_offer / 4) for link in unpicked])


def test_picking_the_collection_with_the_best_link_finds_none_in_noise(small_search):
    rng, claims, r2 = np.random.default_rng(0), [], []
    for _ in range(30):
        search = asked(
            small_search, with_outcomes(small_search.dataset, Outcome("noise", "column", rng.normal(size=24)))
        )
        picked = adopting(search, max(search.findings.fits, key=lambda fit: fit.adjusted_r2).candidate)
        claims.append(picked.evidence.chance.p <= ALPHA)
        r2.append(picked.evidence.new_students.r2)
    assert sum(claims) <= 4
    assert np.mean(r2) < 0


def test_the_splits_account_for_every_sequence(small_search):
    splits = splits_of(leading(small_search), lambda candidate: Tactics(small_search, candidate))
    steps = [Tactics(small_search, candidate) for candidate in small_search.ladder]
    for fewer, more, flow in zip(steps, steps[1:], splits.flows, strict=False):
        assert flow.sum(axis=1).tolist() == [tactic.count for tactic in fewer]
        assert flow.sum(axis=0).tolist() == [tactic.count for tactic in more]
    assert len(splits.table) == sum(range(2, 9))


def test_one_way_of_working_is_said_and_linked_to_nothing():
    search = analyze(simulate(World(students=24, actions=8000, tactics="single", r2=0), seed=3).dataset, Settings())
    assert (len(search.leader.collection), search.evidence.chance.p) == (1, 1)
    assert verdict_of(search).headline == "These students have one way of working."
    assert checks(leading(search)) == ()
    assert compose(Study.of(search).analysis, ReportChoices()).blocks
    assert verdict_of(adopting(search, 3)).key != "one way"


@pytest.mark.parametrize(("tactics", "needed"), [("two orders", True), ("usual", False)])
def test_findings_say_whether_order_was_needed(tactics, needed):
    search = analyze(
        simulate(World(students=24, actions=8000, tactics=tactics), seed=4).dataset, Settings(evidence=False)
    )
    assert ("The order of actions was needed" in " ".join(about_the_choice(leading(search)))) == needed
