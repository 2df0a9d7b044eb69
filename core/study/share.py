"""Copies of a study that identify nobody."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np

from core.analysis.model import Analysis
from core.data.actions import Actions, Labels, Outcome
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.data.roles import ROLES
from core.errors import InputError
from core.search.model import Candidate
from core.sequences.cut import cut
from core.study.model import Study, TacticNote
from core.study.tactic_set import tactic_set


def with_coded_students(study: Study) -> Study:
    """The results with the data they came from. Students are shuffled, since their order alone would name them."""
    analysis = study.analysis
    dataset = analysis.dataset if analysis else study.dataset
    if dataset is None:
        return tactics_only(study)
    _refuse_named_types(dataset.actions)
    order = np.random.default_rng().permutation(len(dataset.actions.students))
    coded = Dataset(
        name="Shared study",
        actions=_actions(dataset.actions, order),
        outcome=dataset.outcome and _outcome(dataset.outcome, order),
        groups=_labels(dataset.groups, order, "Group"),
        simulated=dataset.simulated,
    )
    if analysis is None:
        return Study(coded, study.settings)
    notes = _anonymous_names(study.notes, dataset.actions)
    results, recipe = _analysis(analysis, coded, order), _recipe(study.recipe, dataset.actions)
    return Study(coded, analysis.settings, results, study.chosen, notes, shared_recipe=recipe)


def tactics_only(study: Study) -> Study:
    """The collection on show, which can be looked at and applied, and nothing about any student."""
    if study.analysis is None:
        return Study(tactics=tactic_set(study), shared_recipe=study.shared_recipe)
    dataset = study.analysis.dataset
    _refuse_named_types(dataset.actions)
    tactics = tactic_set(replace(study, notes=_anonymous_names(study.notes, dataset.actions)))
    tactics = replace(tactics, candidate=_candidate(tactics.candidate, dataset.outcome))
    return Study(tactics=tactics, shared_recipe=_recipe(study.recipe, dataset.actions))


def _recipe(recipe: Recipe | None, actions: Actions) -> Recipe | None:
    """Only the choices that another log would be read by."""
    if recipe is None:
        return None
    columns = {role: names for role, names in recipe.columns if ROLES[role].file == "log"}
    naming = set(_naming([*dict(recipe.meanings), *chain(*columns.values())], actions))
    return Recipe(
        columns=tuple((role, names) for role, names in columns.items() if naming.isdisjoint(names)),
        meanings=tuple((label, meaning) for label, meaning in recipe.meanings if label not in naming),
        split_correct=recipe.split_correct,
        hints_until_next=recipe.hints_until_next,
        time_unit=recipe.time_unit,
        duration_unit=recipe.duration_unit,
    )


def _actions(actions: Actions, order: np.ndarray) -> Actions:
    student = np.argsort(order).astype(np.int32)[actions.student]
    rows = np.argsort(student, kind="stable")
    return Actions(
        students=_codes("S", len(order)),
        types=actions.types,
        student=student[rows],
        type=actions.type[rows],
        row=np.arange(1, len(rows) + 1, dtype=np.int32),
        duration=_taken(actions.duration, rows),
        problem=_labels(actions.problem, rows, "Problem"),
        visit=_renumbered(_taken(actions.visit, rows)),
        step=_labels(actions.step, rows, "Step"),
        session=_renumbered(_taken(actions.session, rows)),
    )


def _outcome(outcome: Outcome, order: np.ndarray) -> Outcome:
    codes = _covariate_codes(outcome)
    return Outcome(
        name=outcome.name,
        kind=outcome.kind,
        values=outcome.values[order],
        pre=_taken(outcome.pre, order),
        post=_taken(outcome.post, order),
        covariates=tuple((codes[name], values[order]) for name, values in outcome.covariates),
        classes=_labels(outcome.classes, order, "Class"),
    )


def _analysis(analysis: Analysis, coded: Dataset, order: np.ndarray) -> Analysis:
    evidence = analysis.evidence
    if evidence and (new := evidence.new_students):
        new = replace(new, predicted=new.predicted[order], counted=new.counted[order], reference=new.reference[order])
        evidence = replace(evidence, new_students=new)
    return replace(
        analysis,
        dataset=coded,
        sequences=cut(coded.actions, analysis.sequences.coding),
        candidates=tuple(_candidate(candidate, analysis.dataset.outcome) for candidate in analysis.candidates),
        evidence=evidence,
    )


def _candidate(candidate: Candidate, outcome: Outcome | None) -> Candidate:
    if candidate.predictor is None or outcome is None:
        return candidate
    codes = _covariate_codes(outcome)
    columns = tuple(codes.get(name, name) for name in candidate.predictor.columns)
    return replace(candidate, predictor=replace(candidate.predictor, columns=columns))


def _covariate_codes(outcome: Outcome) -> dict[str, str]:
    """A text covariate is named after its values, which may be teachers or schools."""
    return dict(zip(dict(outcome.covariates), _codes("Covariate ", len(outcome.covariates)), strict=True))


def _labels(labels: Labels | None, rows: np.ndarray, word: str) -> Labels | None:
    """Numbered in alphabetical order. Even a problem's name can be a person's, as in Moodle's "User: …"."""
    if labels is None:
        return None
    alphabetical = sorted(range(len(labels.names)), key=labels.names.__getitem__)
    number = np.append(np.argsort(alphabetical), -1).astype(np.int32)
    return Labels(number[labels.codes[rows]], _codes(f"{word} ", len(labels.names)))


def _codes(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1))


def _taken(values: np.ndarray | None, rows: np.ndarray) -> np.ndarray | None:
    return None if values is None else values[rows]


def _renumbered(numbers: np.ndarray | None) -> np.ndarray | None:
    """In order of first appearance, so that they do not tell where the student stood before."""
    if numbers is None:
        return None
    _, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)
    return np.where(numbers < 0, -1, np.argsort(np.argsort(first))[inverse]).astype(np.int32)


def _anonymous_names(notes: tuple[TacticNote, ...], actions: Actions) -> tuple[TacticNote, ...]:
    """Free notes can describe anyone, so only names stay, and only those that share no word with an id."""
    telling = set().union(*map(_words, actions.students))
    return tuple(replace(note, notes="") for note in notes if note.name and not _words(note.name) & telling)


def _refuse_named_types(actions: Actions) -> None:
    if naming := _naming([kind.name for kind in actions.types], actions):
        raise InputError(
            f"The action type “{naming[0]}” holds a student's id, so the copy would name them. "
            "Rename that type under Data, search again, and then save the copy."
        )


def _naming(texts: list[str], actions: Actions) -> list[str]:
    """Those that hold every word of some student's id."""
    ids = [words for student in actions.students if (words := _words(student))]
    return [text for text in texts if any(map(_words(text).issuperset, ids))]


def _words(text: str) -> set[str]:
    """Those that could point to a person: "7" and "de" could not."""
    return {word for word in re.findall(r"[^\W_]+", text.casefold()) if len(word) > 2 or not word.isascii()}
