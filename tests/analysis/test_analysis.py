import threading
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.apply import apply
from core.analysis.model import TacticSet
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import HINT, ActionType, Outcome
from core.jobs import Job, Stopped
from core.search.model import SearchSettings
from core.search.regression import regression
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.wording.methods import methods_paragraph

QUICK = SearchSettings(hmms=(4, 4), states=(2, 2))


def tactics_of(analysis):
    return TacticSet(analysis.sequences.coding, analysis.sequences.alphabet, analysis.candidates[0], (), "gain", True)


def test_results_arrive_piece_by_piece(small_class):
    seen, fractions = [], []
    job = Job(progress=lambda fraction, _: fractions.append(fraction), publish=seen.append, threads=1)
    analysis = analyze(small_class.dataset, Settings(search=replace(QUICK, hmms=(2, 4))), job)
    assert [len(each.candidates) for each in seen[:3]] == [1, 2, 3]
    assert any(each.evidence and each.evidence.chance and not each.evidence.verdict for each in seen)
    assert seen[-1] is analysis
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_stop_keeps_what_is_finished_and_leaves_no_thread(method, small_class):
    seen, threads = [], threading.active_count()
    job = Job(stopped=lambda: len(seen) >= 2, publish=seen.append, threads=2)
    analysis = analyze(small_class.dataset, Settings(search=SearchSettings(method)), job)
    assert (analysis.stopped, analysis.search_done, len(analysis.candidates)) == (True, False, 2)
    assert "stopped" in methods_paragraph(analysis)
    assert threading.active_count() == threads
    with pytest.raises(Stopped):
        analyze(small_class.dataset, Settings(), Job(stopped=lambda: True))


def test_without_scores_tactics_are_ranked_by_fit(small_class):
    analysis = analyze(replace(small_class.dataset, outcome=None), Settings(search=QUICK))
    assert analysis.evidence.verdict.key == "explored"
    assert analysis.evidence.chance is None
    assert analysis.evidence.stability.per_tactic.min() > 0.7


def test_a_sweep_shows_which_tactics_recur_and_pays_for_its_choices(small_class):
    noisy = small_class.rescored(replace(small_class.world, r2=0.2), 1).dataset
    sweep = (Coding("step", (6.0,)), Coding("step", (7.0,)), Coding("step", ()))
    alone, swept = (analyze(noisy, Settings(search=QUICK, sweep=each)).evidence for each in ((), sweep))
    assert [row.coding for row in swept.sweep] == list(sweep)
    assert swept.sweep[0].recurrence.tolist() == [1, 1, 1, 1]
    assert swept.sweep[1].recurrence.mean() > max(0.8, swept.sweep[2].recurrence.mean())
    assert swept.chance.p == swept.sweep[0].p > alone.chance.p


def test_pass_or_fail_is_predicted_as_a_probability(small_class):
    gain = small_class.dataset.outcome.values
    passed = Outcome("passed", "column", (gain > np.median(gain)).astype(float))
    new = analyze(replace(small_class.dataset, outcome=passed), Settings(search=QUICK)).evidence.new_students
    assert 0 <= new.predicted.min() < new.predicted.max() <= 1
    assert new.auc > 0.7


def test_students_without_scores_are_counted_and_still_predicted(small_class):
    outcome = small_class.dataset.outcome
    outcome = replace(outcome, values=np.where(np.arange(24) < 3, np.nan, outcome.values))
    analysis = analyze(replace(small_class.dataset, outcome=outcome), Settings(search=QUICK))
    assert analysis.evidence.chance.students == 21
    assert "3 students" in analysis.notes[0]
    assert np.isfinite(regression(analysis.candidates[0], analysis.sequences, outcome).predicted).all()


def test_a_study_predicts_another_class(small_analysis):
    other = simulate(World(100, 50_000, r2=0.8), seed=9).dataset
    applied = apply(tactics_of(small_analysis), other)
    assert applied.r2 > 0.5
    assert applied.r == pytest.approx(np.corrcoef(applied.predicted, other.outcome.values)[0, 1])
    unscored = apply(tactics_of(small_analysis), replace(other, outcome=None))
    assert unscored.r2 is None
    np.testing.assert_array_equal(unscored.predicted, applied.predicted)


def test_applying_matches_types_by_name_and_reports_unseen_ones(small_class, small_analysis):
    actions = small_class.dataset.actions
    renamed = replace(actions, types=(HINT, ActionType("video", "a")), type=1 - actions.type)
    applied = apply(tactics_of(small_analysis), replace(small_class.dataset, actions=renamed))
    assert applied.unseen == (("video", int((actions.type == 0).sum())),)
    assert "video" in applied.notes[0]
    assert set(applied.sequences.alphabet.spell(applied.sequences.patterns.values)) == {"h", "H"}


def test_the_methods_paragraph_follows_the_settings(small_analysis, published_analysis):
    recommended, published = methods_paragraph(small_analysis), methods_paragraph(published_analysis)
    assert all(words in recommended for words in ("24 simulated students", "seed 0", "τ = 6 s", "mixtures", "BIC"))
    assert all(words in published for words in ("Stepwise-HMM-Cluster", "2 to 5", "24 candidate", "adjusted R²"))
