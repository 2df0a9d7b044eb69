import threading
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import verdict_of
from core.data.students import Outcome
from core.jobs import Job, Stopped
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.wording.methods import methods_paragraph, search_notes
from tests.support import leading, with_outcomes

QUICK = SearchSettings(hmms=(4, 4), states=(2, 2))


def test_results_arrive_piece_by_piece(small_class):
    seen, fractions = [], []
    job = Job(progress=lambda fraction, _: fractions.append(fraction), publish=seen.append, threads=1)
    search = analyze(small_class.dataset, Settings(search=replace(QUICK, hmms=(2, 4))), job)
    assert [len(each.candidates) for each in seen[:3]] == [1, 2, 3]
    assert any(each.evidence.chance and not verdict_of(each) for each in seen)
    assert seen[-1] is search
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("method", ["recommended", "published"])
def test_stop_keeps_what_is_finished_and_leaves_no_thread(method, small_class):
    seen, threads = [], threading.active_count()
    job = Job(stopped=lambda: len(seen) >= 2, publish=seen.append, threads=2)
    search = analyze(small_class.dataset, Settings(search=SearchSettings(method)), job)
    assert (search.finished, search.findings.finished, len(search.candidates)) == (False, False, 2)
    assert "stopped" in methods_paragraph(search)
    assert threading.active_count() == threads
    with pytest.raises(Stopped):
        analyze(small_class.dataset, Settings(), Job(stopped=lambda: True))


def test_without_scores_tactics_are_ranked_by_fit(small_class):
    search = analyze(with_outcomes(small_class.dataset), Settings(search=QUICK))
    assert verdict_of(search).key == "explored"
    assert search.evidence.chance is None
    assert search.evidence.replication.per_tactic.min() > 0.7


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
    new = analyze(with_outcomes(small_class.dataset, passed), Settings(search=QUICK)).evidence.new_students
    assert 0 <= new.predicted.min() < new.predicted.max() <= 1
    assert new.auc > 0.7


def test_students_without_scores_are_counted_and_still_predicted(small_class):
    outcome = small_class.dataset.outcome
    outcome = replace(outcome, values=np.where(np.arange(24) < 3, np.nan, outcome.values))
    search = analyze(with_outcomes(small_class.dataset, outcome), Settings(search=QUICK))
    assert search.evidence.chance.students == 21
    assert "3 students" in search_notes(search)[0]
    assert np.isfinite(leading(search).predicted).all()
