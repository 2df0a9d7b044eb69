"""Format 1, which version 1.0.0 wrote, as format 2. This works on the JSON, before any value is built."""

import re
from collections.abc import Sequence
from string import Formatter

from core.analysis.model import FIRST_VERSION
from core.data.remarks import SENTENCES
from core.data.students import POST_TEST, PRE_TEST, outcome_label
from core.study.codec import Json

_OF_FIT = ("adjusted_r2", "extended_bic", "test_r", "predictor")
_OF_CANDIDATE = ("number", "k", "n", "collection", "log_likelihood", "bic")
_LEVELS = {"step": "step", "problem": "visit", "session": "session", "student": "student"}  # and the column of each


def migrated(body: Json) -> Json:
    old, datasets, actions = body["study"], list[Json](), list[Json]()
    searched, shared = old["analysis"], _recipe(old["shared_recipe"])

    def place_of(dataset: Json | None) -> int | None:
        if dataset is None:
            return None
        datasets.append(_dataset(dataset, len(actions), None if dataset["recipe"] else shared))
        actions.append(dataset["actions"])
        return len(datasets) - 1

    search = searched and _search(searched, place_of(searched["dataset"]))
    if search and search["findings"]["evidence"].get("chance"):
        search["findings"]["outcomes"] = [_outcome_test(datasets[0], search["findings"]["evidence"])]
    analysis = _only(old, ("chosen", "notes")) | {
        "settings": _settings(old["settings"]),
        "dataset": search["dataset"] if search and body["same_dataset"] else place_of(old["dataset"]),
        "search": search,
    }
    study = {"analyses": [analysis], "tactics": old["tactics"] and _tactics(old["tactics"], shared)}
    return {"study": study, "Dataset": datasets, "Actions": actions}


def _dataset(old: Json, actions: int, first_recipe: Json | None) -> Json:
    outcome, recipe = old["outcome"] and dict(old["outcome"]), _recipe(old["recipe"])
    roles = dict(recipe["columns"]) if recipe else {}
    if outcome:
        tests = {} if recipe and recipe["score_tests"] else roles
        usual = {"pre": PRE_TEST, "post": POST_TEST}
        outcome["tests"] = [
            name if outcome[role] is None else (tests.get(role) or [name])[0] for role, name in usual.items()
        ]
    group = (roles.get("group") or ["group"])[0]
    return {
        "name": old["name"],
        "actions": actions,
        "students": {
            "classes": outcome and outcome.pop("classes"),
            "outcomes": [outcome] if outcome else [],
            "groupings": [{"name": group, "groups": old["groups"]}] if old["groups"] else [],
        },
        "simulated": old["simulated"],
        "recipe": recipe,
        "check": old["check"] and _check(old["check"], recipe),
        "first_recipe": first_recipe,
    }


def _outcome_test(dataset: Json, evidence: Json) -> Json:
    outcome, predictions = dataset["students"]["outcomes"][0], evidence["new_students"]
    label = outcome_label(outcome["name"], outcome["kind"], outcome["tests"])
    return {"label": label, "p": evidence["chance"]["p"], "new_student_r2": predictions and predictions["r2"]}


def _recipe(old: Json | None) -> Json | None:
    """It keeps the rules that it was read by. Several files of scores were one source, and are now one each."""
    if old is None:
        return None
    scores = old["scores"]
    rules: Json = {"timing": "with-pauses", "join_retries": False, "hints_take_step": False}
    rules["columns"] = [*old["columns"], ["status", []], ["skill", []]]
    return old | rules | {"scores": [scores | {"paths": [path]} for path in scores["paths"]] if scores else []}


def _check(old: Json, recipe: Json | None) -> Json:
    return old | {
        "format": (recipe and recipe["preset"]) or "plain",
        "timing": [_remark(clause) for clause in old["timing"].split("; ")],
        "outcome": [_remark(clause) for clause in old["outcome"].split("; ") if clause],
        "left_out": [left | {"reason": _remark(left["reason"])} for left in old["left_out"]],
        "lists": [listed | {"reason": _remark(listed["reason"])} for listed in old["lists"]],
        "notes": [_remark(note) for note in old["notes"]],
    }


def _remark(sentence: str) -> Json:
    """The remark that is worded as this sentence. "verbatim" comes last, and fits any."""
    for kind, template in SENTENCES.items():
        pattern, places = "", []
        for literal, place, _, _ in Formatter().parse(template):
            pattern += re.escape(literal) + {None: "", "count": r"([\d,]+) .*?"}.get(place, "(.*?)")
            places += [place] if place else []
        if found := re.fullmatch(pattern, sentence, re.DOTALL):
            values = dict(zip(places, found.groups(), strict=True))
            count = float(values.pop("count", "").replace(",", "") or values.pop("number", 0))
            names = values["names"].split(", ") if "names" in values else [values[place] for place in sorted(values)]
            return {"kind": kind, "names": names, "count": count}
    raise ValueError("no remark fits")


def _settings(old: Json) -> Json:
    """Its widest ranges, from 2, stood for "no limit", which now lets a search find one tactic or one state."""
    widest = {name: [1, 8] for name in ("hmms", "states") if old["search"][name] == [2, 8]}
    return old | {"search": old["search"] | widest}


def _search(old: Json, dataset: int | None) -> Json:
    settings, candidates, evidence = _settings(old["settings"]), old["candidates"], dict(old["evidence"] or {})
    evidence["replication"] = evidence.pop("stability", None)
    has_verdict = evidence.pop("verdict", None) is not None
    ranking = settings["search"]["ranking"] or ("adjusted_r2" if settings["search"]["method"] == "published" else "fit")
    coding = old["sequences"]["coding"]
    finest = next(level for level, column in _LEVELS.items() if old["dataset"]["actions"][column] is not None)
    swept = [other | {"level": other["level"] or finest} for other in settings["sweep"]]
    in_order = sorted(candidates, key=lambda each: each["number"])
    return {
        "dataset": dataset,
        "settings": settings,
        "version": FIRST_VERSION,
        "runs": [
            {"coding": coding, "candidates": [_only(each, _OF_CANDIDATE) for each in in_order]},
            # Only the main coding's collections were kept.
            *({"coding": other} for place, other in enumerate(swept) if other not in (coding, *swept[:place])),
        ],
        "findings": {
            "version": FIRST_VERSION,
            "ranking": ranking if old["dataset"]["outcome"] else "fit",
            "order": [each["number"] for each in candidates],
            "fits": [{"candidate": each["number"], **_only(each, _OF_FIT)} for each in in_order if each["predictor"]],
            "evidence": evidence,
            "finished": has_verdict or (old["search_done"] and not old["stopped"] and not settings["evidence"]),
            "seconds": old["evidence_seconds"],
        },
        "planned": old["planned"],
        "sampled": any("seeded sample" in note for note in old["notes"]),
        "seconds": old["search_seconds"] if old["search_done"] else None,
    }


def _tactics(old: Json, recipe: Json | None) -> Json:
    collection = old["candidate"]["collection"]
    return _only(old, ("coding", "alphabet", "names", "outcome_name", "simulated")) | {
        "method": "published" if collection["weights"] is None else "recommended",
        "collection": collection,
        "colours": list(range(len(old["names"]))),
        "predictor": old["candidate"]["predictor"],
        "recipe": recipe,
    }


def _only(record: Json, names: Sequence[str]) -> Json:
    return {name: record[name] for name in names}
