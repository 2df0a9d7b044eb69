"""Format 2, which version 1.1.0 wrote, as format 3."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.answers.variables import factor_names
from core.data.recipe import LabelRule
from core.errors import InputError
from core.explore.motifs import Motif
from core.reading.codebook import guessable_labels
from core.search.strategies import find_kinds
from core.sequences.alphabet import Alphabet
from core.study.codec import Json
from core.study.model import Analysis, Study
from core.tactics.questions import STRATEGIES, KeptStrategies, OwnTactic
from core.tactics.ways import READING_A_HINT, THINKING_BEFORE_A_HINT, tactic_of


def migrated(body: Json) -> Json:
    """Return the JSON of format 3. What takes the study's own values is left to `completed`."""
    study = body["study"]
    recipes = [dataset[name] for dataset in body["Dataset"] for name in ("recipe", "first_recipe")]
    for recipe in filter(None, [*recipes, study["tactics"] and study["tactics"]["recipe"]]):
        rules = [LabelRule(**rule) for rule in recipe.get("label_rules", ())]
        recipe.update(earlier_rules=True, guessed=guessable_labels(recipe["meanings"], rules))
    for analysis in study["analyses"]:
        for tactic in analysis.get("questions", {}).get("own", ()):
            # Until they are looked up, its letters stand as the name of a type that no log has.
            tactic["pattern"] = [{"type": tactic["pattern"], "band": "letters"}] if tactic["pattern"] else []
    return body


def completed(study: Study) -> Study:
    """Return the study with an identity for all that format 2 knew by a letter, an English word or an order of ids."""
    return replace(study, analyses=tuple(map(_completed, study.analyses)))


def _completed(analysis: Analysis) -> Analysis:
    questions, dataset = analysis.questions, analysis.search.dataset if analysis.search else analysis.dataset
    if dataset is None:
        return analysis
    is_a_column = "Strategy" in factor_names(dataset)
    factors = (STRATEGIES if name == "Strategy" and not is_a_column else name for name in questions.factors)
    coding = analysis.search.coding if analysis.search else analysis.settings.coding
    alphabet = Alphabet.of(dataset.actions.types, coding)

    def looked_up(tactic: OwnTactic) -> OwnTactic:
        if not tactic.pattern:
            return tactic
        letters = tactic.pattern[0].type
        is_misnamed = (tactic.name, letters) == (READING_A_HINT, "H") and not dataset.times_hint_reading
        with suppress(InputError):  # it was not shown then, for needing other symbols, and is not now
            motif = Motif.parse(letters, tactic.where, alphabet)
            return tactic_of(THINKING_BEFORE_A_HINT if is_misnamed else tactic.name, motif, alphabet, dataset)
        return tactic

    questions = replace(
        questions,
        own=tuple(map(looked_up, questions.own)),
        factors=tuple(factors),
        kept_strategies=tuple(_named_strategies(analysis)),
    )
    return replace(analysis, questions=questions)


def _named_strategies(analysis: Analysis) -> Iterator[KeptStrategies]:
    """Yield the strategies that the user named, as they were found then, with students in the order of their ids."""
    questions = analysis.questions
    if analysis.search is None or not questions.strategy_names:
        return
    tactics = analysis.tactics()
    for wanted in dict.fromkeys([questions.strategies, *(len(each.sizes) for each in questions.strategy_names)]):
        kinds = find_kinds(tactics.by_quarter, analysis.search.settings.search.seed, wanted)
        of_student = np.full(len(tactics.log.active), -1)
        of_student[tactics.log.active] = kinds.of_student
        yield KeptStrategies(
            tactics.candidate.number, questions.time, wanted, of_student, kinds.replication, kinds.recommended
        )
