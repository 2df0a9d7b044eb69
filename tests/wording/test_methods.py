import re
from dataclasses import replace

import polars as pl

from core.analysis.run import analyze
from core.answers.links import links_of
from core.answers.results import results_paragraph
from core.answers.sample import describe_sample
from core.data.recipe import Filter
from core.report.further import asked_sections
from core.study.masking import masked_analysis
from core.study.model import Analysis, Study
from core.wording.methods import methods_paragraph
from core.wording.methods_reading import reading_sentences
from core.wording.references import references_in
from tests.support import QUICK, asked, leading


def test_the_methods_paragraph_follows_the_settings(small_search, published_search):
    recommended, published = methods_paragraph(small_search), methods_paragraph(published_search)
    assert all(words in recommended for words in ("24 simulated students", "seed 0", "τ = 6 s", "mixtures", "BIC"))
    assert all(words in published for words in ("Stepwise-HMM-Cluster", "2 to 5", "24 candidate", "adjusted R²"))


def test_a_reviewer_is_told_how_the_files_were_read_and_every_test(small_class, read):
    log = small_class.log.with_columns(pl.col("action").replace({"hint": "Help"}), week=pl.col("step").str.slice(-1))
    scores = small_class.scores.with_columns(teacher=pl.int_range(pl.len()) % 2)
    filters = Filter("week", ("7", "8"), keep=False), Filter("student", ("sim-03",), keep=False)
    dataset = read(log.write_csv(), scores.write_csv(), filters=filters, excluded=("sim-01",))
    search = analyze(dataset, QUICK)
    analysis = masked_analysis(Study((Analysis(dataset=dataset, settings=QUICK, search=search),)))
    text = methods_paragraph(analysis.search, asked_sections(analysis.tactics()))
    expected = (
        "action in “action”",
        "“Help” as “hint”",
        "left out where “week” was “7”, “8”",
        "where “student” was among 1 id",
        "Students excluded: 1",
        "within “teacher”",
        "with “group” held equal",
        "centred within each problem",
        "z(post) − 1.1 z(pre)",
        "HC3",
        "10-fold",
        "Holm–Šidák",
    )
    assert [words for words in expected if words not in text] == []
    assert "sim-0" not in text
    assert len(references_in(text)) == len(set(re.findall(r"[A-Z][\w&. ]+, (?:19|20)\d\d\)", text)))


def test_tests_on_two_scales_are_said_to_be_rescaled(small_class, read):
    dataset = read(small_class.log.write_csv(), small_class.scores.write_csv(), pre_maximum=200, post_maximum=400)
    assert "a share of 200 points, and the post-test of 400" in " ".join(reading_sentences(dataset))


def test_the_results_paragraph_claims_what_the_verdict_does(small_class, small_search):
    found = results_paragraph(links_of(leading(small_search)))
    assert all(words in found for words in ("4 tactics", "gain averaged", "went with lower gain (β = -", "95% CI"))
    noise = asked(small_search, small_class.rescored(replace(small_class.world, r2=0), 1).dataset)
    found = results_paragraph(links_of(leading(noise)))
    assert "no reliable link" in found
    assert "went with" not in found


def test_the_sample_is_described(small_search):
    table, gain = describe_sample(leading(small_search)).table, small_search.dataset.outcome.values
    assert [row[0] for row in table.rows] == ["Actions", "Sequences", "Minutes", "Pre-test", "Post-test", "Gain"]
    assert table.rows[-1][1:4] == ["24", f"{gain.mean():.2f}", f"{gain.std(ddof=1):.2f}"]


def test_only_the_further_tests_that_were_run_and_reported_are_described(small_search, course_search_of_weeks):
    course = Study.of(course_search_of_weeks).analysis.tactics()
    assert asked_sections(course) == ["Time", "Strategies", "Strategies compared", "Networks"]
    assert asked_sections(course, {"paper", "time"}) == ["Time"]
    one_kind = Study.of(small_search).analysis.tactics()
    assert one_kind.kinds.count == 1
    assert asked_sections(one_kind) == ["Groups", "Time", "Strategies", "Networks", "Networks compared"]
