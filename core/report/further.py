"""The further questions that a report and the exported workbook answer, as far as the data allow."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial

from core.answers.agreement import agreement_of
from core.answers.answer import Answer
from core.answers.correlates import correlates_of
from core.answers.curves import learning_curve
from core.answers.groups import compare_groups
from core.answers.hot_spots import hot_spots
from core.answers.networks import difference_of, networks_of
from core.answers.next_opportunity import next_opportunity
from core.answers.periods import activity_of, by_period
from core.answers.strategies import strategies_of, strategies_on
from core.answers.succession import succession_of
from core.answers.trends import trends_of
from core.answers.variables import asked_factors, asked_names, factor_of
from core.errors import InputError
from core.report.parts import PARTS
from core.search.strategies import FEWEST_STUDENTS
from core.tactics.tactics import Tactics

SECTIONS = ("Groups", "Skills", "Time", "Strategies", "Networks")
Question = Callable[[], Answer | str]


def further_answers(tactics: Tactics, section: str) -> Iterator[Answer | str]:
    """Those of one of SECTIONS. What does not apply is left out, but groups that cannot be compared say why."""
    for question in _comparisons(tactics) if section == "Groups" else ():
        try:
            yield question()
        except InputError as error:
            yield str(error)
    for question in (question for under, question in _questions(tactics) if under == section):
        with suppress(InputError):
            yield question()


def _comparisons(tactics: Tactics) -> Iterator[Question]:
    asked = asked_names(tactics.dataset, tactics.questions)
    others = [[each.name] for each in tactics.dataset.students.groupings if [each.name] != asked]

    def compared(names: list[str]) -> Answer:
        return compare_groups(tactics, [factor_of(tactics, name) for name in names])

    return (partial(compared, names) for names in (asked, *others) if names)


def _questions(tactics: Tactics) -> Iterator[tuple[str, Question]]:
    dataset, outcome, is_real_time = tactics.dataset, tactics.outcome, tactics.calendar.period != "part"
    if len(tactics.ways) > 1:
        yield "Groups", partial(correlates_of, tactics)
        yield "Groups", partial(agreement_of, tactics)
        yield "Skills", partial(next_opportunity, tactics)
    yield "Skills", partial(learning_curve, tactics)
    yield "Skills", partial(hot_spots, tactics, "skill" if dataset.actions.skill else "problem")
    yield "Time", partial(by_period, tactics, not is_real_time)
    if is_real_time and outcome:
        yield "Time", partial(activity_of, tactics, (outcome.name, outcome.values))
    if len(tactics) > 1:
        yield "Time", partial(trends_of, tactics)
        yield "Time", partial(succession_of, tactics)
    yield "Strategies", partial(_strategies, tactics)
    if outcome:
        yield "Strategies", partial(strategies_on, tactics, outcome.name, outcome.values)
    yield "Networks", partial(networks_of, tactics)
    if len(tactics) > 1:
        yield "Networks", partial(networks_of, tactics, "tactic")
    yield "Networks", lambda: difference_of(tactics, asked_factors(tactics)[0])


def _strategies(tactics: Tactics) -> Answer | str:
    """A single kind of student needs no figure or table."""
    answer = strategies_of(tactics)
    return answer if tactics.kinds.count > 1 else answer.summary


def asked_sections(tactics: Tactics, parts: Collection[str] = PARTS) -> list[str]:
    """The tests that these data allow among these `parts` of a report, which the Methods paragraph describes."""
    has_several, dataset = not tactics.sequences.are_one_per_student, tactics.dataset
    has_mixes = has_several and len(tactics.ways) > 1
    has_groups = bool(asked_names(dataset, tactics.questions))
    has_kinds = "strategies" in parts and has_several and tactics.log.active.sum() >= FEWEST_STUDENTS
    has_networks = "networks" in parts and tactics.sequences.patterns.lengths.max() > 1
    allowed = {
        "Own tactics": tactics.questions.own and tactics.outcome,
        "Groups": "groups" in parts and has_groups,
        "Skills": "skills" in parts and dataset.actions.skill and has_mixes,
        "Time": "time" in parts and has_mixes,
        "Strategies": has_kinds,
        "Strategies compared": has_kinds and tactics.outcome and (tactics.kinds.count > 1 or dataset.students.absent),
        "Networks": has_networks,
        "Networks compared": has_networks and has_groups,
    }
    return [section for section, is_allowed in allowed.items() if is_allowed]
