import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.links import links_of
from core.answers.regression import regression_of
from core.answers.verdict import verdict_of
from core.hmm.cluster import strict_cluster
from core.hmm.model import HMM
from core.hmm.packed import pack
from core.jobs import Job
from core.search import budget
from core.search.coded_log import CodedLog
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.wording.methods import search_notes
from tests.support import leading, with_outcomes

METHODS = ["recommended", "published"]


def words(rng, choices, count=20):
    return rng.choice(choices, count).tolist()


AWKWARD = {
    "only one-action sequences": lambda rng: words(rng, list("aAhH")),
    "no hints": lambda rng: words(rng, ["A", "Aa", "aaa", "AAa"]),
    "a symbol only in test data": lambda rng: [*words(rng, ["A", "Aa", "ha"]), "HH"],
    "a symbol only in last position": lambda rng: words(rng, ["A", "aH", "AaH", "haH"]),
    "two distinct sequences": lambda rng: words(rng, ["A", "hha"]),
    "one distinct sequence": lambda rng: ["Aa"] * 10,
    "collinear counts": lambda rng: ["A", "hh", "aaa", "HA", "A"] * rng.integers(1, 9),
    "one sequence each": lambda rng: ["".join(words(rng, list("aAhH"), 12))],
}


def assert_valid(search):
    assert search.candidates
    for candidate in search.candidates:
        for hmm in candidate.collection.hmms:
            assert min(hmm.start.min(), hmm.transition.min(), hmm.emission.min()) > 0
            onward = hmm.transition.sum(axis=1) + (0 if hmm.end is None else hmm.end)
            np.testing.assert_allclose([hmm.start.sum(), *onward, *hmm.emission.sum(axis=1)], 1)
        fit = search.fit_of(candidate)
        assert np.isfinite([candidate.bic, fit.adjusted_r2, fit.extended_bic, fit.test_r or 0]).all()
    tactics = leading(search)
    parts = tactics.partition
    assert np.isfinite(parts.log_scores).all()
    assert parts.counts.sum(axis=0).all()
    assert np.isfinite(tactics.predicted).all()
    table = regression_of(tactics).table
    assert bool(table.rows) != ("none has an estimate" in table.note)
    assert len(links_of(tactics).links) == len(tactics)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_logs_give_valid_models_and_a_verdict(case, method, dataset_of):
    rng = np.random.default_rng(1)
    dataset = dataset_of([AWKWARD[case](rng) for _ in range(10)], rng.normal(size=10))
    search = analyze(dataset, Settings(search=SearchSettings(method, hmms=(7, 8), states=(2, 3))))
    assert_valid(search)
    assert np.isfinite([search.evidence.chance.p, search.evidence.new_students.r2]).all()
    assert verdict_of(search)


@pytest.mark.parametrize("method", METHODS)
def test_one_sequence_of_ten_thousand_actions(method, dataset_of):
    rng = np.random.default_rng(2)
    students = [words(rng, ["A", "Aa", "hha"]) for _ in range(8)]
    students[0][0] = "".join(words(rng, list("aAhH"), 10_000))
    chosen = SearchSettings(method, hmms=(2, 3), states=(5, 5))
    assert_valid(analyze(dataset_of(students, rng.normal(size=8)), Settings(search=chosen, evidence=False)))


def test_an_hmm_whose_partition_empties_is_left_as_it_was(dataset_of):
    corpus = CodedLog(cut(dataset_of([["A", "Aa"] * 20]).actions, Coding())).corpus
    attempts, hints = (HMM(np.ones(1), np.ones((1, 1)), np.array([row]) / 10) for row in ([4, 4, 1, 1], [1, 1, 4, 4]))
    fitted = strict_cluster([attempts, hints], corpus, Job()).hmms
    np.testing.assert_allclose(fitted[0].emission[0], [1 / 3, 2 / 3, 0, 0], atol=1e-4)
    np.testing.assert_array_equal(fitted[1].emission, hints.emission)


def test_the_published_search_covers_the_grid_twice_and_ranks_by_adjusted_r2(small_class):
    search = analyze(small_class.dataset, Settings(search=SearchSettings("published"), evidence=False))
    fits = [search.fit_of(each) for each in search.candidates]
    in_turn = sorted(search.candidates, key=lambda each: each.number)
    assert [(each.n, each.k) for each in in_turn] == [(n, k) for n in range(2, 9) for k in range(2, 9)] * 2
    assert np.diff([fit.adjusted_r2 for fit in fits]).max() < 1e-8
    assert fits[0].test_r > 0.3


def test_the_published_search_never_sees_the_last_fifth(dataset_of):
    rng = np.random.default_rng(3)
    early, gains = [words(rng, ["A", "Aa", "hha", "HA"], 8) for _ in range(12)], rng.normal(size=12)
    settings = Settings(search=SearchSettings("published", hmms=(2, 3), states=(2, 2)), evidence=False)
    one, other = (
        analyze(dataset_of([own + late for own in early], gains), settings) for late in (["A", "h"], ["HH", "a"])
    )
    assert [fit.adjusted_r2 for fit in one.findings.fits] == pytest.approx(
        [fit.adjusted_r2 for fit in other.findings.fits]
    )


@pytest.mark.parametrize("method", METHODS)
def test_one_seed_gives_one_result_on_any_number_of_threads(method, small_class):
    def result(threads, evidence, seed=5):
        chosen = SearchSettings(method, hmms=(2, 4), states=(2, 2), seed=seed)
        search = analyze(small_class.dataset, Settings(search=chosen, evidence=evidence), Job(threads=threads))
        models = [pack(hmm).tobytes() for each in search.candidates for hmm in each.collection.hmms]
        return models, evidence and (search.evidence.chance.p, search.evidence.new_students.r2)

    alone = result(1, True)
    assert alone == result(4, True)
    assert alone[0] == result(3, False)[0]
    assert alone[0] != result(1, False, seed=6)[0]


def test_recommended_recovers_the_planted_tactics_largest_first(small_class, small_search):
    parts = leading(small_search).partition
    assert adjusted_rand_score(small_class.truth, parts.of_sequence) > 0.8
    assert (np.diff(parts.counts.sum(axis=0)) <= 0).all()


def test_recommended_tactics_do_not_depend_on_the_scores(small_class, small_search):
    blind = analyze(with_outcomes(small_class.dataset), Settings(evidence=False))
    assert [each.bic for each in blind.candidates] == [each.bic for each in small_search.candidates]


def test_a_sample_gives_the_same_tactics_and_says_so(small_class, small_search, monkeypatch):
    monkeypatch.setattr(budget, "MOST_WORK", 4000)
    sampled = analyze(small_class.dataset, Settings(evidence=False))
    labels = [leading(each).partition.of_sequence for each in (sampled, small_search)]
    assert adjusted_rand_score(*labels) > 0.9
    assert "seeded sample" in search_notes(sampled)[0]
    assert not search_notes(small_search)


@pytest.mark.parametrize(("ranking", "sign"), [("adjusted_r2", -1), ("extended_bic", 1)])
def test_each_ranking_orders_by_its_measure(ranking, sign, small_class):
    search = analyze(small_class.dataset, Settings(search=SearchSettings(ranking=ranking), evidence=False))
    assert np.diff([sign * getattr(search.fit_of(each), ranking) for each in search.candidates]).min() > -1e-8
    assert "could have been picked" in links_of(leading(search)).table.note
