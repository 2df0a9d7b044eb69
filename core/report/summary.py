"""An analysis's main figures, for scripts."""

import json
import math
from dataclasses import asdict
from itertools import zip_longest

from core.answers.groups import compare_groups
from core.answers.link_model import are_kinds_of_student
from core.answers.links import links_of
from core.answers.next_opportunity import next_opportunity
from core.answers.variables import asked_factors, asked_names, caption_of
from core.answers.verdict import claims_of, verdict_of
from core.errors import InputError
from core.evidence.chance import allowing_for
from core.tactics.tactics import Tactics
from core.wording.methods import search_notes


def summary_json(tactics: Tactics, read_seconds: float, searched: bool) -> str:
    """What was not computed is null, as is the search's time if it was not `searched` just now."""
    search, dataset, sequences, fit = tactics.search, tactics.dataset, tactics.sequences, tactics.fit
    evidence, outcomes, verdict = search.evidence, search.findings.outcomes, verdict_of(search)
    chance, new, pre_test = evidence.chance, evidence.new_students, evidence.pre_test
    rung, replication = tactics.candidate.rung, evidence.replication
    summary = {
        "version": search.findings.version,
        "simulated": dataset.simulated,
        "method": search.method.name,
        "seed": search.settings.search.seed,
        "level": sequences.coding.level,
        "tau": sequences.coding.tau,
        "outcome": dataset.outcome and dataset.outcome.name,
        "students": len(dataset.actions.students),
        "actions": len(dataset.actions),
        "sequences": len(sequences),
        "candidates": len(search.candidates),
        "selected": {
            "hmms": len(tactics),
            "states": tactics.candidate.collection.states,
            "bic": tactics.candidate.bic,
            "adjusted_r2": fit and fit.adjusted_r2,
            "test_r": fit and fit.test_r,
            "reason": rung and (rung.reason or ("adopted" if search.findings.is_adopted else None)),
            "order_needed": rung and rung.order_needed,
            "tactics": [
                {
                    "name": tactic.name,
                    "share": tactic.share,
                    "r": link and link.r,
                    "link": link and link.size,
                    "p": link and link.p,
                    "claimed": bool(link and link.is_claimed),
                    "flags": sorted({flag.kind for flag in tactics.flags if tactic.index in flag.tactics}),
                }
                for tactic, link in zip_longest(tactics, links_of(tactics).links)
            ],
        },
        "evidence": {
            "p": chance and chance.p,
            "new_student_r2": new and new.r2,
            "baseline_r2": new and new.counting_r2,
            "work_r2": new and new.work_r2,
            "combined_r2": new and new.combined_r2,
            "best_r2": new and new.best_r2,
            "against_counting": new and new.against_counting,
            "auc": new and new.auc,
            "gain_p": pre_test and pre_test.gain_p,
            "post_p": pre_test and pre_test.post_p,
            "standing_p": pre_test and pre_test.standing_p,
            "rivals": {rival.kind: rival.p for rival in evidence.rivals} if chance else None,
            "unscored_p": evidence.unscored and evidence.unscored.p,
            "claims": verdict and claims_of(search),
            "rand_index": replication and replication.rand_index,
            "replication": replication.rand_index if replication and replication.of_halves else None,
            "verdict": verdict and asdict(verdict),
        },
        "collections": [
            {
                "hmms": len(each.collection),
                "replication": each.replication.rand_index if replication and each.replication else None,
                "fit": each.rung and each.rung.gain,
            }
            for each in search.ladder
        ],
        "outcomes": [
            {
                "name": each.label,
                "p": each.p and allowing_for(len(outcomes), each.p),
                "p_alone": each.p,
                "new_student_r2": each.new_student_r2,
            }
            for each in outcomes
        ],
        "groups": _groups(tactics),
        "skills": _skills(tactics),
        "strategies": _strategies(tactics),
        "sweep": [
            {"level": row.coding.level, "tau": row.coding.tau, "hmms": row.hmms, "test_r": row.test_r, "p": row.p}
            for row in evidence.sweep
        ],
        "notes": search_notes(search),
        "seconds": {
            "read": read_seconds,
            "search": search.seconds if searched else None,
            "evidence": search.findings.seconds if search.settings.evidence else None,
        },
    }
    return json.dumps(_finite(summary), indent=2, allow_nan=False) + "\n"


def _groups(tactics: Tactics) -> object:
    names = [caption_of(name, tactics.dataset) for name in asked_names(tactics.dataset, tactics.questions)]
    try:
        return {"column": " × ".join(names), "p": compare_groups(tactics, asked_factors(tactics)).p}
    except InputError:
        return {"column": " × ".join(names), "p": None} if names else None


def _skills(tactics: Tactics) -> object:
    try:
        effects = next_opportunity(tactics).effects
    except InputError:
        return None
    return {
        "next_opportunity": [
            {
                "tactic": way.name,
                "effect": effect.forward.value,
                "p": effect.p,
                "backward_effect": effect.backward.value,
                "backward_p": effect.backward.p,
                "claimed": effect.is_claimed,
            }
            for way, effect in zip(tactics.ways, effects, strict=True)
        ]
    }


def _strategies(tactics: Tactics) -> object:
    kinds = None if are_kinds_of_student(tactics) else tactics.kinds
    return {
        "count": kinds.count if kinds else 1,
        "replication": kinds and kinds.replication and kinds.replication.rand_index,
    }


def _finite(value: object) -> object:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
