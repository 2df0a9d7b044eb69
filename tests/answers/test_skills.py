from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from benchmarks.questions import SMALL_TUTOR
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.curves import learning_curve
from core.answers.hot_spots import hot_spots
from core.answers.next_opportunity import next_opportunity
from core.data.actions import ActionType, Labels
from core.errors import InputError
from core.explore.opportunities import opportunities_of
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.tutor import READING_HINTS, simulate_tutor
from core.stats.effects import indicators
from core.stats.shrinkage import shrunk_shares
from tests.support import leading

LOG = """student,problem,step,action,correct,skill
a,1,x,attempt,0,
a,1,x,attempt,1,add~~carry
a,1,y,attempt,1,add
a,2,x,hint,,add
a,2,x,attempt,1,add
a,2,y,attempt,1,
b,1,x,attempt,1,carry; add
"""


@pytest.fixture(scope="module")
def tutored():
    made = simulate_tutor(replace(SMALL_TUTOR, effect=0.2), seed=1)
    return made, leading(analyze(made.dataset, Settings(evidence=False)))


def reading_hints(made, tactics):
    return np.bincount(tactics.partition.of_sequence[made.truth == READING_HINTS]).argmax()


@pytest.mark.parametrize(("level", "later"), [("step", [1, 2, -1, -1, -1, -1]), ("problem", [2, 2, -1, -1, -1, -1])])
def test_a_step_may_have_several_skills_or_none_and_the_next_turn_lies_in_another_sequence(read, level, later):
    actions = read(LOG).actions
    turns = opportunities_of(actions, cut(actions, Coding(level, ())))
    assert turns.skill.texts == ["add", "add", "add", "carry", "add", "carry"]
    assert turns.turn.tolist() == [0, 1, 2, 0, 0, 0]
    assert turns.right.tolist() == [False, True, False, False, True, True]
    assert turns.without_skill == 1
    assert turns.neighbour(later=True).tolist() == later
    assert turns.neighbour(later=False).tolist() == [-1, 0 if level == "step" else -1, 1, -1, -1, -1]


def test_datashops_repeated_columns_are_one_skill_model(read):
    dataset = read(
        "Anon Student Id\tTime\tStudent Response Type\tProblem Name\tStep Name\tOutcome\t"
        "KC (Default)\tKC (Default)\tKC (Other)\n"
        "a\t2024-01-05 10:00:00\tATTEMPT\tp\ts\tCORRECT\tadd\tcarry\tx\n"
        "a\t2024-01-05 10:00:09\tATTEMPT\tp\tt\tCORRECT\tadd\t\ty\n"
    )
    assert dataset.actions.skill.texts == ["add~~carry", "add"]


def test_the_effect_is_statsmodels_coefficient_and_is_claimed(tutored):
    made, tactics = tutored
    turns, index = tactics.opportunities, reading_hints(made, tactics)
    rows = np.flatnonzero(~turns.right & (np.roll(turns.turn, -1) > 0))
    terms = [indicators(codes[rows]) for codes in (turns.student, turns.skill.codes, turns.turn)]
    x = np.column_stack(
        [tactics.partition.of_sequence[turns.sequence[rows]] == index, terms[0], terms[1][:, 1:], terms[2][:, 1:]]
    )
    fit = sm.OLS(turns.right[rows + 1].astype(float), x).fit(
        cov_type="cluster", cov_kwds={"groups": turns.student[rows]}
    )
    answer = next_opportunity(tactics)
    effect = answer.effects[index]
    assert effect.forward.value == pytest.approx(fit.params[0], abs=1e-6)
    assert effect.forward.standard_error == pytest.approx(fit.bse[0], rel=0.05)
    # Less than the planted 0.2 shows, since a chance cannot pass 1 and some steps are given to another tactic.
    assert 0.1 < effect.forward.value < 0.2
    assert effect.reading == "More success next time"
    assert tactics[index].name in answer.summary


def test_a_tactic_that_only_shows_what_was_known_is_called_that(tutored):
    made = simulate_tutor(replace(SMALL_TUTOR, effect=0, telling=1.5), seed=2)
    tactics = leading(replace(tutored[1].search, dataset=made.dataset, logs={}))
    effects = next_opportunity(tactics).effects
    assert effects[reading_hints(made, tactics)].reading == "Shows what was known"
    assert not any(effect.is_claimed for effect in effects)


def test_a_learning_curve_is_the_share_right_at_each_turn(tutored):
    made, tactics = tutored
    actions, curve = made.dataset.actions, learning_curve(tactics, skill=3)
    first = tactics.sequences.first_actions
    right = (actions.correct[first] == 1)[actions.skill.codes[first] == 3].reshape(60, 8)
    np.testing.assert_allclose(curve.right, right.mean(axis=0))
    np.testing.assert_allclose(curve.shares.sum(axis=1), 1)
    assert curve.selection(2).pick(tactics.sequences, tactics.partition).sum() == 60


@pytest.mark.parametrize("kind", ["skill", "problem"])
def test_the_hardest_places_come_first(tutored, kind):
    tactics = tutored[1]
    answer = hot_spots(tactics, kind)
    assert answer.steps.sum() == len(tactics.sequences)
    assert (np.diff(answer.right) >= 0).all()
    assert answer.table.behind(0).pick(tactics.sequences, tactics.partition).sum() == answer.steps[0]


def with_two_skills_a_step(tactics):
    """Return the same tactics, in a log where each step also has a twin of its skill."""
    actions = tactics.dataset.actions
    skill = Labels(actions.skill.codes, tuple(f"{name}~~twin of {name}" for name in actions.skill.names))
    return leading(replace(tactics.search, dataset=replace(tactics.dataset, actions=replace(actions, skill=skill))))


@pytest.mark.parametrize("question", [next_opportunity, learning_curve])
def test_a_step_with_two_skills_is_one_step_and_two_opportunities(tutored, question):
    single, double = (
        {column.statistic.label: list(column.values) for column in question(tactics).table.columns}
        for tactics in (tutored[1], with_two_skills_a_step(tutored[1]))
    )
    assert double["Steps"] == single["Steps"]
    assert double["Opportunities"] == [2 * steps for steps in single["Steps"]]
    assert "Opportunities" not in single


def test_a_second_skill_does_not_make_too_few_steps_enough(tutored, monkeypatch):
    steps = sorted(effect.steps for effect in next_opportunity(tutored[1]).effects if effect.steps)[0]
    monkeypatch.setattr("core.answers.next_opportunity.FEWEST_STEPS", steps + 1)
    single, double = (
        [effect.reading == "Too few steps" for effect in next_opportunity(tactics).effects]
        for tactics in (tutored[1], with_two_skills_a_step(tutored[1]))
    )
    assert any(single)
    assert double == single


def test_the_table_of_skills_says_that_its_rows_share_steps(tutored):
    answer = hot_spots(with_two_skills_a_step(tutored[1]), "skill")
    assert sorted(answer.steps) == sorted([*hot_spots(tutored[1], "skill").steps] * 2)
    assert "several skills" in answer.table.note
    assert "several skills" not in hot_spots(tutored[1], "skill").table.note


def test_shrinking_brings_small_places_nearer_the_truth():
    rng = np.random.default_rng(0)
    truth, totals = rng.beta(6, 14, 300), rng.choice([5, 200], 300)
    counts = rng.binomial(totals, truth)
    errors = [
        np.square(each - truth).mean() for each in (shrunk_shares(counts[:, None], totals)[:, 0], counts / totals)
    ]
    assert errors[0] < 0.4 * errors[1]


def test_a_log_without_skills_says_what_it_needs(small_search):
    with pytest.raises(InputError, match="names the skill"):
        next_opportunity(leading(small_search))


def test_a_log_of_tools_with_no_answers_has_no_hardest_problem(tutored):
    dataset = tutored[0].dataset
    tools = ActionType("editor", "e"), ActionType("simulator", "s")
    actions = replace(dataset.actions, types=tools, correct=None, skill=None)
    answer = hot_spots(leading(analyze(replace(dataset, actions=actions), Settings(evidence=False))), "problem")
    assert "Right at once" not in answer.table.header
    assert "least often right" not in answer.summary
    assert (np.diff(answer.steps) <= 0).all()
