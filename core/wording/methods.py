"""The Methods paragraph, written from an analysis's own settings."""

from core import apa
from core.analysis.model import Search
from core.data.recipe import SESSION_GAP
from core.stats.design import design_of
from core.wording.advice import shaping_notes

CITATION = (
    "Shih, B., Koedinger, K. R., & Scheines, R. (2010). Unsupervised discovery of student learning tactics. "
    "In Proceedings of the 3rd International Conference on Educational Data Mining."
)
UNITS = {
    "step": "one step of one problem visit",
    "problem": "one problem visit",
    "session": "one session",
    "student": "the whole log",
}
RANKINGS = {
    "replication": "split-half replication: the collection with the most distinct tactics that all replicated led",
    "fit": "the Bayesian information criterion (BIC) of the sequences",
    "adjusted_r2": "the adjusted R² of their regression on the outcome",
    "extended_bic": "the extended BIC of their regression on the outcome",
}


def methods_paragraph(search: Search) -> str:
    parts = (_coding(search), _search(search), _outcome(search), _checks(search), search_notes(search))
    return " ".join(sentence for part in parts for sentence in part)


def search_notes(search: Search) -> list[str]:
    """What the user should be told about how it ran."""
    sequences, outcome, notes = search.sequences, search.dataset.outcome, shaping_notes(search.sequences)
    if outcome and (without := len(sequences.students) - len(design_of(outcome, None, search.log.active))):
        notes.append(
            "Left out of the regression and the checks for lack of an outcome, a covariate or a sequence: "
            f"{apa.counted(without, 'student')}. Their sequences still shape the tactics."
        )
    if outcome and sequences.per_student.max() == 1:
        notes.append("Each student has a single sequence, so all were used for training and there is no test r.")
    if search.sampled:
        notes.append(
            "The log is large, so the HMMs were fitted on a seeded sample of its sequences (of very long ones, on "
            "their beginnings). Every sequence was then classified and counted."
        )
    return notes


def _coding(search: Search) -> list[str]:
    sequences, coding = search.sequences, search.sequences.coding
    is_drawn = search.dataset.actions.drawn is not None
    rule = (
        "a duration of exactly τ counted as longer, and unknown ones were drawn at random from their type's"
        if is_drawn
        else "a duration of exactly τ, or an unknown one, counted as longer"
    )
    timed = (
        f"its type and duration (τ = {coding.tau_text}; {rule})"
        if any(symbol.band for symbol in sequences.alphabet.symbols)
        else "its type alone"
    )
    actions, students = len(sequences.actions.values), len(sequences.students)
    recipe = search.dataset.recipe_for_other_logs
    by_gap = coding.level == "session" and recipe is not None and not recipe.role("session")
    unit = UNITS[coding.level or "student"]
    if recipe and by_gap:
        unit += f", which ended after {recipe.session_gap or SESSION_GAP:g} minutes without an event,"
    return [
        f"We analysed {apa.counted(actions, 'action')} by "
        f"{apa.counted(students, 'simulated student' if search.dataset.simulated else 'student')} with TacticLens "
        f"{search.version} (seed {search.settings.search.seed}).",
        f"Each action was coded by {timed}, giving {apa.counted(len(sequences.alphabet), 'symbol')}.",
        f"A student's actions in {unit} formed a sequence "
        f"({apa.counted(len(sequences), 'sequence')}, {apa.count(len(sequences.patterns))} distinct).",
    ]


def _search(search: Search) -> list[str]:
    candidates = search.candidates
    ks, ns = [each.k for each in candidates], [each.n for each in candidates]
    how = search.method.account(
        f"{_span(ks)} hidden Markov models (HMMs) of {_span(ns)} states", search.log, candidates
    )
    early = "" if search.finished else ", found before the search was stopped,"
    ranking = RANKINGS[search.findings.ranking]
    sentences = [how, f"The {apa.counted(len(candidates), 'candidate collection')}{early} were ranked by {ranking}."]
    if search.findings.is_adopted:
        sentences.append(
            f"We then chose the one with {apa.counted(len(search.leader.collection), 'tactic')}, and all p-values and "
            "cross-validated figures allow for that choice."
        )
    return sentences


def _span(values: list[int]) -> str:
    return f"{min(values)} to {max(values)}" if min(values) < max(values) else str(values[0])


def _outcome(search: Search) -> list[str]:
    outcome, later = search.dataset.outcome, search.findings.version
    if outcome is None:
        return []
    meaning = {"gain": " (post-test minus pre-test)", "normalized": " ((post − pre) / (maximum − pre))"}
    # A covariate in words is a column per value, and a value may be one student's.
    covariates = dict.fromkeys(name.partition(": ")[0] for name in outcome.held_equal)
    controls = [*covariates, *(["class"] if search.dataset.students.classes is not None else [])]
    held = f", controlling for {', '.join(controls)}" if controls else ""
    what = outcome.name + meaning.get(outcome.kind, "")
    sentences = [f"The outcome, {what}, was predicted from {search.method.prediction}{held}."]
    if later != search.version:
        sentences.append(f"That regression and the checks were run with TacticLens {later}.")
    return sentences


def _checks(search: Search) -> list[str]:
    evidence, sentences = search.evidence, []
    if chance := evidence.chance:
        sentences.append(
            f"The link between the mix of tactics and the outcome was tested with {apa.count(len(chance.shuffles))} "
            f"Freedman–Lane permutations{' within classes' if chance.within_classes else ''}, against a pool of "
            "tactics found without the outcome and holding the amount of work equal."
        )
    if evidence.sweep:
        # Where an old study did not keep a setting's tactics, that setting has no p of its own.
        is_joint = sum(row.p is not None for row in evidence.sweep) == len(search.runs)
        correction = "Westfall–Young" if is_joint else "Bonferroni"
        allowed = f", and p-values allow for all of them ({correction})" if chance else ""
        sentences.append(f"{len(search.runs)} settings of τ and level were compared{allowed}.")
    if (outcomes := len(search.findings.outcomes)) > 1:
        sentences.append(f"{outcomes} outcomes were tested, and p-values allow for all of them (Bonferroni).")
    if evidence.pre_test:
        sentences.append("The test was run both on gain and on the post-test with the pre-test as covariate.")
    if evidence.new_students:
        reran = search.method.sees_outcome or search.findings.version == "1.0.0"
        sentences.append(
            "Prediction for new students was estimated by five-fold cross-validation by student, with "
            f"{'the whole search' if reran else 'all that involves the outcome'} rerun in each fold, and compared "
            "with a ridge regression on each symbol's share and the amount of work."
        )
    if (replication := evidence.replication) and replication.of_halves:
        sentences.append(
            f"Replication was the adjusted Rand index between searches of two halves of the students, over "
            f"{len(replication.agreement)} random splits that took no part in the choice; a tactic replicated if its "
            f"Jaccard overlap was {apa.bounded(replication.threshold)} or more."
        )
    elif replication:
        sentences.append(
            "Stability was each tactic's Jaccard overlap with its match in five searches of 80% of the students."
        )
    return sentences
