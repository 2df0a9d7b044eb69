"""The Methods paragraph, written from an analysis's own settings."""

from collections.abc import Iterable, Iterator

from core import apa
from core.analysis.model import Search
from core.data.recipe import SESSION_GAP
from core.stats.design import design_of
from core.wording.advice import shaping_notes
from core.wording.methods_questions import METHODS_OF
from core.wording.methods_reading import reading_sentences
from core.wording.methods_statistics import outcome_sentences, statistics_sentences

UNITS = {
    "step": "one step of one problem visit",
    "problem": "one problem visit",
    "session": "one session",
    "student": "the whole log",
}
SAMPLED = (
    "The log is large, so the HMMs were fitted on a seeded sample of its sequences (of very long ones, on their "
    "beginnings). Every sequence was then classified and counted."
)
RANKINGS = {
    "replication": "split-half replication: the one with the most tactics led, provided that each tactic was distinct "
    "(students differed in it, or it added 0.04 to the log score per sequence) and was found in both halves of the "
    "students",
    "fit": "the Bayesian information criterion (BIC) of the sequences",
    "adjusted_r2": "the adjusted R² of their regression on the outcome",
    "extended_bic": "the extended BIC of their regression on the outcome",
}


def methods_paragraph(search: Search, questions: Iterable[str] = ()) -> str:
    return "\n\n".join(text for _, text in methods_parts(search, questions))


def methods_parts(search: Search, questions: Iterable[str] = ()) -> list[tuple[str, str]]:
    """A paragraph for each stage of the analysis, under its title. The further `questions` are keys of METHODS_OF."""
    opening, *coding = _coding(search)
    parts = {
        "Data": [opening, *reading_sentences(search.dataset)],
        "Sequences": [*coding, *shaping_notes(search.sequences)],
        "Tactics": [*_search(search), *_replication(search), *([SAMPLED] if search.sampled else [])],
        "Statistics": [*outcome_sentences(search), *_who_is_scored(search), *statistics_sentences(search)],
        "Further questions": [METHODS_OF[question] for question in questions],
    }
    return [(title, " ".join(sentences)) for title, sentences in parts.items() if sentences]


def search_notes(search: Search) -> list[str]:
    """What the user should be told about how it ran."""
    return [*shaping_notes(search.sequences), *_who_is_scored(search), *([SAMPLED] if search.sampled else [])]


def _who_is_scored(search: Search) -> Iterator[str]:
    sequences, outcome = search.sequences, search.dataset.outcome
    if outcome and (without := len(sequences.students) - len(design_of(outcome, None, search.log.active))):
        yield (
            "Left out of the regression and the checks for lack of an outcome, a covariate or a sequence: "
            f"{apa.counted(without, 'student')}. Their sequences still shape the tactics."
        )
    if outcome and sequences.are_one_per_student and search.method.sees_outcome:
        yield "Each student has a single sequence, so all were used for training and there is no test r."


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
    if not search.findings.is_adopted:
        sentences.append(f"The leading collection had {apa.counted(len(search.leader.collection), 'tactic')}.")
    else:
        sentences.append(
            f"We then chose the one with {apa.counted(len(search.leader.collection), 'tactic')}, and all p-values and "
            "cross-validated figures allow for that choice."
        )
    return sentences


def _span(values: list[int]) -> str:
    return f"{min(values)} to {max(values)}" if min(values) < max(values) else str(values[0])


def _replication(search: Search) -> Iterator[str]:
    replication = search.evidence.replication
    if replication and replication.of_halves:
        yield (
            "Replication was the adjusted Rand index (Hubert & Arabie, 1985) between searches of two halves of the "
            f"students, over {len(replication.agreement)} random splits that took no part in the choice; a tactic "
            f"replicated if its Jaccard overlap was {apa.bounded(replication.threshold)} or more."
        )
    elif replication:
        yield "Stability was each tactic's Jaccard overlap with its match in five searches of 80% of the students."
