"""The Methods paragraph, written from an analysis's own settings."""

from core import __version__, apa
from core.analysis.model import Analysis
from core.search.ranking import ranking_of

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
    "fit": "the Bayesian information criterion (BIC) of the sequences",
    "adjusted_r2": "the adjusted R² of their regression on the outcome",
    "extended_bic": "the extended BIC of their regression on the outcome",
}


def methods_paragraph(analysis: Analysis) -> str:
    parts = (_coding(analysis), _search(analysis), _outcome(analysis), _checks(analysis), list(analysis.notes))
    return " ".join(sentence for part in parts for sentence in part)


def _coding(analysis: Analysis) -> list[str]:
    sequences, coding = analysis.sequences, analysis.sequences.coding
    timed = (
        f"its type and duration (τ = {coding.tau_text}; a duration of exactly τ, or an unknown one, counted as longer)"
        if any(symbol.band for symbol in sequences.alphabet.symbols)
        else "its type alone"
    )
    actions, students = len(sequences.actions.values), len(sequences.students)
    return [
        f"We analysed {apa.counted(actions, 'action')} by "
        f"{apa.counted(students, 'simulated student' if analysis.dataset.simulated else 'student')} with TacticLens "
        f"{__version__} (seed {analysis.settings.search.seed}).",
        f"Each action was coded by {timed}, giving {apa.counted(len(sequences.alphabet), 'symbol')}.",
        f"A student's actions in {UNITS[coding.level or 'student']} formed a sequence "
        f"({apa.counted(len(sequences), 'sequence')}, {apa.count(len(sequences.patterns))} distinct).",
    ]


def _search(analysis: Analysis) -> list[str]:
    search, candidates = analysis.settings.search, analysis.candidates
    ks, ns = [each.k for each in candidates], [each.n for each in candidates]
    sizes = f"{_span(ks)} hidden Markov models (HMMs) of {_span(ns)} states"
    if search.method == "published":
        split = ", on each student's first 80% of sequences" if analysis.sequences.per_student.max() > 1 else ""
        how = f"Tactics were found by Stepwise-HMM-Cluster (Shih et al., 2010), with {sizes}{split}."
    else:
        how = (
            f"Tactics were found by fitting weighted mixtures of {sizes}, with end probabilities and several starts, "
            "without reference to any outcome: a variant of HMM clustering (Shih et al., 2010)."
        )
    ranking = RANKINGS[ranking_of(search, analysis.dataset.outcome is not None)]
    early = "" if analysis.search_done else ", found before the search was stopped,"
    return [how, f"The {apa.counted(len(candidates), 'candidate collection')}{early} were ranked by {ranking}."]


def _span(values: list[int]) -> str:
    return f"{min(values)} to {max(values)}" if min(values) < max(values) else str(values[0])


def _outcome(analysis: Analysis) -> list[str]:
    outcome, predictor = analysis.dataset.outcome, analysis.candidates[0].predictor
    if outcome is None or predictor is None:
        return []
    meaning = {"gain": " (post-test minus pre-test)", "normalized": " ((post − pre) / (maximum − pre))"}
    how = (
        "each student's count of sequences per HMM by forward stepwise regression"
        if analysis.settings.search.method == "published"
        else "each student's share of each tactic and amount of work by ridge regression"
    )
    controls = [*predictor.columns, *(["class"] if outcome.classes is not None else [])]
    held = f", controlling for {', '.join(controls)}" if controls else ""
    return [f"The outcome, {outcome.name}{meaning.get(outcome.kind, '')}, was predicted from {how}{held}."]


def _checks(analysis: Analysis) -> list[str]:
    evidence, sentences = analysis.evidence, []
    if evidence is None:
        return []
    if chance := evidence.chance:
        sentences.append(
            f"The link between the mix of tactics and the outcome was tested with {apa.count(len(chance.shuffles))} "
            f"Freedman–Lane permutations{' within classes' if chance.within_classes else ''}, against a pool of "
            "tactics found without the outcome and holding the amount of work equal."
        )
    if evidence.sweep:
        allowed = ", and p-values allow for all of them (Westfall–Young)" if chance else ""
        sentences.append(f"{len(evidence.sweep)} settings of τ and level were compared{allowed}.")
    if evidence.pre_test:
        sentences.append("The test was run both on gain and on the post-test with the pre-test as covariate.")
    if evidence.new_students:
        sentences.append(
            "Prediction for new students was estimated by five-fold cross-validation by student, with the whole search "
            "rerun in each fold, and compared with a ridge regression on each symbol's share and the amount of work."
        )
    if evidence.stability:
        sentences.append("Stability was each tactic's Jaccard overlap with its match in five independent searches.")
    return sentences
