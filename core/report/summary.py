"""An analysis's main figures, for scripts."""

import json
import math
from dataclasses import asdict

from core import __version__
from core.evidence.model import Evidence
from core.study.model import Study
from core.tactics.tactics import tactics_of


def summary_json(study: Study, read_seconds: float) -> str:
    """What was not computed is null."""
    analysis, candidate = study.results()
    dataset, sequences, search = analysis.dataset, analysis.sequences, analysis.settings.search
    evidence = analysis.evidence or Evidence()
    chance, new, pre_test = evidence.chance, evidence.new_students, evidence.pre_test
    summary = {
        "version": __version__,
        "simulated": dataset.simulated,
        "method": search.method,
        "seed": search.seed,
        "level": sequences.coding.level,
        "tau": sequences.coding.tau,
        "outcome": dataset.outcome and dataset.outcome.name,
        "students": len(dataset.actions.students),
        "actions": len(dataset.actions),
        "sequences": len(sequences),
        "candidates": len(analysis.candidates),
        "selected": {
            "hmms": len(candidate.collection),
            "states": candidate.collection.states,
            "bic": candidate.bic,
            "adjusted_r2": candidate.adjusted_r2,
            "test_r": candidate.test_r,
            "tactics": [{"name": tactic.name, "share": tactic.share} for tactic in tactics_of(analysis, candidate)],
        },
        "evidence": {
            "p": chance and chance.p,
            "new_student_r2": new and new.r2,
            "baseline_r2": new and new.counting_r2,
            "against_counting": new and new.against_counting,
            "auc": new and new.auc,
            "gain_p": pre_test and pre_test.gain_p,
            "post_p": pre_test and pre_test.post_p,
            "rand_index": evidence.stability and evidence.stability.rand_index,
            "verdict": evidence.verdict and asdict(evidence.verdict),
        },
        "sweep": [
            {"level": row.coding.level, "tau": row.coding.tau, "hmms": row.hmms, "test_r": row.test_r, "p": row.p}
            for row in evidence.sweep
        ],
        "notes": analysis.notes,
        "seconds": {
            "read": read_seconds,
            "search": analysis.search_seconds,
            "evidence": analysis.evidence_seconds if analysis.settings.evidence else None,
        },
    }
    return json.dumps(_finite(summary), indent=2, allow_nan=False) + "\n"


def _finite(value: object) -> object:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
