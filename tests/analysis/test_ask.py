"""What takes a new search, and what does not."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from core.analysis.ask import ask
from core.analysis.run import analyze
from core.answers.links import links_of
from core.answers.ranking import outcomes_table
from core.answers.verdict import verdict_of
from core.data.recipe import Filter, Recipe
from core.data.students import Outcome
from core.jobs import Job
from core.reading.again import read_again
from core.reading.load import load
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.stats import sign_flips
from core.study.model import Study
from core.wording.methods import methods_paragraph
from tests.support import QUICK, asked, leading, plain, reopened, with_outcomes


@pytest.fixture(scope="module")
def searches(tmp_path_factory):
    """One for each method, of a class that was read from files."""
    made = simulate(World(students=24, actions=3000, classes=2, r2=0.8), seed=2)
    log, scores = made.write(tmp_path_factory.mktemp("files"))
    made.scores.with_columns(age=11 + pl.int_range(pl.len()) % 5).write_csv(scores)
    dataset = load(Recipe.of(log, scores))
    return {name: analyze(dataset, searching(method=name)) for name in ("recommended", "published")}


def searching(**choices):
    return replace(QUICK, search=replace(QUICK.search, **choices))


def changed(search, roles=None, **choices):
    return read_again(search.dataset, lambda recipe, _: replace(recipe.with_roles(roles or {}), **choices), Job())


@pytest.mark.parametrize(
    ("change", "kept_by"),
    [
        ({}, {"recommended", "published"}),
        ({"roles": {"group": ("age",)}}, {"recommended", "published"}),
        ({"roles": {"session": ("problem",)}}, {"recommended", "published"}),
        ({"meanings": (("hint", "peek"),)}, {"recommended", "published"}),
        ({"excluded": ("nobody",)}, {"recommended", "published"}),
        ({"outcome": "post"}, {"recommended"}),
        ({"roles": {"covariate": ("age",)}}, {"recommended"}),
        ({"roles": {"class": ()}}, {"recommended"}),
        ({"roles": {"pre": (), "post": (), "outcome": ()}, "outcome": None}, {"recommended"}),
        ({"meanings": (("hint", "attempt"),)}, set()),
        ({"meanings": (("hint", "ignore"),)}, set()),
        ({"excluded": ("sim-01",)}, set()),
        ({"filters": (Filter("step", ("Step 2",), keep=False),)}, set()),
        ({"roles": {"step": ()}}, set()),
        ({"roles": {"duration": ()}}, set()),
        ({"duration_unit": "min"}, set()),
    ],
    ids=str,
)
def test_only_data_that_a_search_consumed_can_outgrow_it(searches, change, kept_by):
    assert {name for name, search in searches.items() if asked(search, changed(search, **change))} == kept_by


@pytest.mark.parametrize(
    ("settings", "stale"),
    [
        (replace(QUICK, coding=Coding("step")), False),
        (replace(QUICK, evidence=False), False),
        (replace(QUICK, sweep=(Coding("step"),)), False),
        (searching(ranking="adjusted_r2"), False),
        (replace(QUICK, coding=Coding(tau=(4.0,))), True),
        (replace(QUICK, coding=Coding("problem")), True),
        (replace(QUICK, coding=Coding(type_tau=(("hint", (2.0,)),))), True),
        (replace(QUICK, sweep=(Coding("problem"),)), True),
        (searching(seed=1), True),
        (searching(hmms=(2, 4)), True),
        (searching(method="published"), True),
    ],
)
def test_only_settings_that_a_search_consumed_make_it_stale(searches, settings, stale):
    assert replace(Study.of(searches["recommended"]).analysis, settings=settings).stale == stale


def test_as_published_consumes_its_ranking(searches):
    analysis = Study.of(searches["published"]).analysis
    assert not replace(analysis, settings=searching(method="published", ranking="adjusted_r2")).stale
    assert replace(analysis, settings=searching(method="published", ranking="extended_bic")).stale


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_renaming_types_keeps_the_tactics_though_the_symbols_change_places(searches, method, tmp_path):
    search = searches[method]
    renamed = asked(search, changed(search, meanings=(("attempt", "try"),)))
    assert [kind.name for kind in renamed.dataset.actions.types] == ["hint", "try"]
    tactics, before = reopened(Study.of(renamed), tmp_path).analysis.tactics(), leading(search)
    np.testing.assert_array_equal(tactics.of_action, before.of_action)
    np.testing.assert_allclose(tactics.predicted, before.predicted)
    assert plain(renamed.findings) == plain(search.findings)


def test_renaming_a_type_with_a_tau_of_its_own_keeps_that_tau_and_takes_no_search(searches):
    settings = replace(QUICK, coding=Coding(type_tau=(("hint", (3.0,)),)), evidence=False)
    search = analyze(searches["recommended"].dataset, settings)
    analysis = Study.of(search).analysis.with_dataset(changed(search, meanings=(("hint", "peek"),)))
    answer = ask(search, analysis.dataset, analysis.settings, Job())
    assert analysis.settings.coding.type_tau == answer.coding.type_tau == (("peek", (3.0,)),)
    assert not replace(analysis, search=answer).stale
    np.testing.assert_array_equal(leading(answer).of_action, leading(search).of_action)


def test_another_ranking_gives_what_a_search_with_it_does(searches):
    search, settings = searches["recommended"], searching(ranking="extended_bic")
    answer, fresh = ask(search, search.dataset, settings, Job()), analyze(search.dataset, settings)
    assert plain(answer.findings, without=["seconds"]) == plain(fresh.findings, without=["seconds"])


def test_every_outcome_that_was_tried_is_paid_for_once(searches):
    first = searches["recommended"]
    second = asked(first, changed(first, outcome="post"))
    back = asked(second, first.dataset)
    assert [each.label for each in back.findings.outcomes] == ["gain (pre to post)", "post-test (pre to post)"]
    assert back.evidence.chance.p == 2 * first.evidence.chance.p
    assert back.evidence.pre_test.post_p == 2 * first.evidence.pre_test.post_p
    for alone, corrected in zip(*(links_of(leading(each)).links for each in (first, back)), strict=True):
        assert corrected.p == pytest.approx(min(1, 2 * alone.p))
        assert corrected.interval[0] < alone.interval[0]
    assert "2 outcomes were tested" in methods_paragraph(back)


def test_a_copy_of_an_analysis_goes_on_paying_for_its_outcomes(searches):
    first = searches["recommended"]
    copy = Study.of(asked(first, changed(first, outcome="post"))).with_copy(2).analysis
    assert len(analyze(copy.dataset, copy.settings, tested=copy.tested).findings.outcomes) == 2


def test_four_outcomes_of_noise_give_a_link_one_time_in_twenty(searches, monkeypatch):
    monkeypatch.setattr(sign_flips, "FLIPS", 399)
    monkeypatch.setattr("core.analysis.findings._new_students", lambda *_: None)
    monkeypatch.setattr("core.analysis.link_checks.detectable_r2", lambda *_: None)
    search, rng, alone, corrected = searches["recommended"], np.random.default_rng(0), [], []
    search = replace(search, findings=replace(search.findings, outcomes=()))
    for _ in range(100):
        noise = [Outcome(name, "column", rng.normal(size=24)) for name in "abcd"]
        answer = asked(search, with_outcomes(search.dataset, *noise))
        assert answer.evidence.chance.p == min(1, 4 * answer.findings.outcomes[0].p)
        alone.append(min(each.p for each in answer.findings.outcomes))
        corrected.append(min(outcomes_table(answer.findings.outcomes).columns[2].values))
    assert np.mean(np.array(corrected) <= 0.05) <= 0.07
    assert np.mean(np.array(alone) <= 0.05) > 0.1


def test_a_stopped_search_can_be_asked_but_gets_no_verdict(searches):
    seen = []
    stopped = analyze(searches["recommended"].dataset, QUICK, Job(stopped=lambda: bool(seen), publish=seen.append))
    answer = asked(stopped, changed(stopped, outcome="post"))
    assert answer.fit_of(answer.leader).predictor.columns == ("pre-test",)
    assert verdict_of(answer) is None
