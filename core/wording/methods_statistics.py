"""What the Methods paragraph says of the outcome, and of every test behind every table."""

from collections.abc import Iterator

from core import apa
from core.analysis.model import Search
from core.data.actions import Actions
from core.evidence.model import Chance, Evidence, NewStudents
from core.evidence.pre_test import LESS_RELIABLE
from core.wording.evidence import INDEPENDENT, MEASURES, class_name, covariate_names, each_quoted, higher_value, listed

MEANINGS = {"gain": " (post-test minus pre-test)", "normalized": " ((post − pre) / (maximum − pre))"}
RIVAL_TESTS = {
    "groups": "with {names} held equal",
    "problems": "on tactic use centred within each problem",
    "dropout": "after removing the correlation that selective dropout could induce under a normal model",
}


def outcome_sentences(search: Search) -> Iterator[str]:
    outcome, students, version = search.dataset.outcome, search.dataset.students, search.findings.version
    if outcome is None:
        return
    coded = f", with {higher_value(search.dataset)} coded as 1" if outcome.two_values else ""
    yield f"The outcome was {outcome.name}{MEANINGS.get(outcome.kind, '')}{coded}."
    if covariates := covariate_names(outcome):
        yield f"Every model controlled for {listed(each_quoted(covariates))}."
    yield f"Students were compared within {class_name(students)} (fixed effects)." if students.classes else INDEPENDENT
    if version != search.version:
        yield f"The regression and the checks were run with TacticLens {version}."


def statistics_sentences(search: Search) -> Iterator[str]:
    evidence = search.evidence
    if evidence.chance:
        yield from _link(evidence, evidence.chance)
    if search.dataset.outcome:
        yield from _each_tactic(search)
    if evidence.sweep:
        # Where an old study did not keep a setting's tactics, that setting has no p of its own.
        is_joint = sum(row.p is not None for row in evidence.sweep) == len(search.runs)
        correction = "Westfall & Young, 1993" if is_joint else "Bonferroni"
        allowed = f", and p-values allow for all of them ({correction})" if evidence.chance else ""
        yield f"{len(search.runs)} settings of τ and level were compared{allowed}."
    if (outcomes := len(search.findings.outcomes)) > 1:
        yield f"{outcomes} outcomes were tested, and p-values allow for all of them (Bonferroni)."
    if evidence.new_students:
        yield from _prediction(search, evidence.new_students)


def _link(evidence: Evidence, chance: Chance) -> Iterator[str]:
    times = apa.count(len(chance.shuffles))
    test = f"a wild bootstrap of {times} sign flips (Davidson & Flachaire, 2008)"
    in_turn = ", one at a time," if len(chance.work_held) > 1 else ""
    work = f"the logarithm of each student’s {listed([MEASURES[each] for each in chance.work_held])}{in_turn}"
    if not chance.work_held:
        test, work = f"{times} permutations (Freedman & Lane, 1983)", "the amount of work"
    yield (
        f"The link between the mix of tactics and the outcome was tested at α = .05 with {test}, against a pool of "
        f"tactics found without the outcome, holding {work} equal."
    )
    if repeats := [RIVAL_TESTS[each.kind].format(names=listed(each_quoted(each.names))) for each in evidence.rivals]:
        yield f"A link was claimed only if it also passed the same test {listed(repeats)}."
    if evidence.unscored:
        yield "Students with and without an outcome were compared in their mix of tactics by an F test."
    if evidence.pre_test and evidence.pre_test.standing_p is None:
        yield "The test was run both on gain and on the post-test with the pre-test as covariate."
    elif evidence.pre_test:
        yield (
            "To count as more than prior knowledge, it had to hold, in the same direction, on gain, on the post-test "
            f"with the pre-test as covariate, and, unless tactics were unrelated to the pre-test (p > .20), on "
            f"z(post) − {LESS_RELIABLE} z(pre)."
        )
    yield "The weakest link detectable with 80% power was found by simulation."


def _each_tactic(search: Search) -> Iterator[str]:
    outcome = search.dataset.outcome
    model = "least squares, with the larger of the ordinary and the HC3 standard error (MacKinnon & White, 1985)"
    if outcome and outcome.two_values:
        classes = ", and with class means as terms (Mundlak, 1978)" if search.dataset.students.classes else ""
        model = f"logistic regression, shrunk slightly toward no effect (Clogg et al., 1991){classes}"
    if search.sequences.are_one_per_student:
        what = "Each tactic’s students were compared with all others, and the tactics together by Wald’s test,"
    else:
        what = "Each tactic’s link, the effect of more of its share in place of the others’, was estimated"
    yield f"{what} by {model}, holding the amount of work and any groups equal."
    if search.method.sees_outcome:
        yield "As the search saw the outcome, those links are descriptive, and its regression’s p-values optimistic."
    else:
        yield (
            "Their intervals and p-values allow for the number of tactics (Bonferroni), and no p-value was taken to be "
            "smaller than that of the whole mix."
        )


def _prediction(search: Search, new: NewStudents) -> Iterator[str]:
    reran = search.method.sees_outcome or search.findings.is_of_first_version
    yield (
        f"The outcome was predicted from {search.method.prediction}, and R² for new students was estimated by "
        f"{new.folds}-fold cross-validation by student, with "
        f"{'the whole search' if reran else 'all that involves the outcome'} rerun in each fold."
    )
    if new.combined_r2 is None:
        yield "It was compared with a ridge regression on each symbol's share and the amount of work."
    else:
        yield (
            "In the same folds, ridge regressions averaged by their marginal likelihood (MacKay, 1992) used the amount "
            f"of work; then also counts of each symbol{_of_steps(search.dataset.actions)}; then also the tactics; "
            "and then also pairs of symbols. Tactics added to counting if they raised R² by .01 and the paired 95% "
            "interval of the squared errors excluded 0."
        )


def _of_steps(actions: Actions) -> str:
    if actions.has_answers:
        return " and the share of steps right at once"
    return " and the share of steps with a single action" if actions.levels[0] in ("step", "problem") else ""
