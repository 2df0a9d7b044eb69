from itertools import product
from pathlib import Path

from core.wording.verdict import VERDICTS, Conditions, rule_for


def test_every_combination_has_a_verdict_and_none_claims_too_much():
    yes_no, reached = ("yes", "no"), set()
    tactics, counting = ("several", "one way", "undivided"), ("better", "worse", "cannot tell")
    options = (
        tactics,
        (*yes_no, "no scores", "rivalled"),
        (*yes_no, "inseparable"),
        (*yes_no, "none"),
        yes_no,
        counting,
        yes_no,
    )
    for answers in map(Conditions._make, product(*options)):
        rule = rule_for(answers)
        reached.add(rule)
        assert ("link" in answers.claims) == (" are linked to " in rule.headline or " is linked to " in rule.headline)
        if rule.tone == "finding":
            assert (answers.link, answers.predicts, answers.stable) == ("yes", "yes", "yes")
            assert answers.tactics == "several"
            assert answers.pre_test != "no"
            assert answers.counting != "worse"
    assert reached == set(VERDICTS)


def test_the_manual_shows_the_verdict_table():
    manual = (Path(__file__).parents[2] / "docs" / "method.md").read_text(encoding="utf-8")
    headlines = [
        rule.headline.format(outcome="gain", counted="actions", measure="actions", rivals="a rival")
        for rule in VERDICTS
    ]
    rows = [f"| {' | '.join(rule.when)} | {headline} |" for rule, headline in zip(VERDICTS, headlines, strict=True)]
    assert "\n".join(rows) in manual
