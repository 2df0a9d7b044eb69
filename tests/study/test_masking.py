"""Nothing that leaves the application names a student, by whatever route the name got into the study."""

import html
import re
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from app.report.write import write_report
from core.analysis.run import analyze
from core.data.actions import Labels
from core.data.names import folded
from core.data.recipe import Filter, Recipe
from core.data.students import Grouping
from core.reading.load import load
from core.report.export import export_table
from core.report.parts import ReportChoices
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.file import save
from core.study.masking import masked_analysis
from core.study.model import Study
from core.study.share import Extras, extra_texts, tactics_only, with_coded_students
from core.tactics.tactics import TacticNote
from core.wording.methods import methods_paragraph
from tests.pdf import pdf_text
from tests.support import QUICK, members, reopened, run

# Each student's name gets into the study by one route, so a name that leaks tells which.
ROUTES = {
    "the log's file name": "Annika Lindqvist",
    "an action label": "José Ñúñez",
    "an ignored label": "Thandiwe Okonkwo",
    "a problem": "Siobhán O'Rourke",
    "a step": "Priyanka Raghavan",
    "a test unit": "Mehmet Yilmaz",
    "a group": "Wojciech Kowalczyk",
    "a group's column": "Fatoumata Diallo",
    "a class": "Hiroshi Tanabe",
    "a covariate": "Ingeborg Haraldsen",
    "a covariate's value": "Giacomo Bellucci",
    "the outcome": "Oksana Shevchuk",
    "a note": "Bartholomew Quigley",
    "a tactic": "Ximena Villalobos",
    "the analysis": "Leopold Zimmermann",
    "a filter's column": "Yevgenia Morozova",
    "being excluded": "Zebedee Featherstone",
    "being filtered out": "Perpetua Winterbourne",
    "having no log": "Cornelius Abernathy",
}
OTHERS = [f"Pupil{letter} Unnamed{letter}" for letter in "abcde"]
ORDINARY = "They ask for a hint, then wait; 12 of 30 did so in 2021."


@pytest.fixture(scope="module", params=["ids", "a column of names"])
def study(request, tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("files"), [*OTHERS, *ROUTES.values()]
    made = simulate(World(students=len(names), actions=2500, r2=0.8))
    codes = made.scores["student"].to_list()
    ids = dict(zip(names, names if request.param == "ids" else codes, strict=True))
    student, place = pl.col("student").replace(codes, list(ids.values())), pl.int_range(pl.len())

    def sometimes(every, text, otherwise):
        return pl.when(place % every == 1).then(pl.lit(text)).otherwise(otherwise)

    log = made.log.with_columns(
        student,
        action=sometimes(50, "Wrote to JOSE NUNEZ", sometimes(49, "saw thandiwe.okonkwo", "action")),
        problem=pl.col("problem").replace("Problem 1", "User: O’Rourke, Siobhan"),
        step=pl.col("step").replace("Step 1", "ask_priyanka"),
        unit=sometimes(47, "Post-test (MehmetYilmaz)", pl.lit("Angles")),
    ).filter(pl.col("student") != ids[ROUTES["having no log"]])
    scores = made.scores.select(
        student,
        *([] if request.param == "ids" else [pl.Series("Name", names)]),
        pl.col("post").alias("Marks by Oksana"),
        sometimes(2, "Wojciech's table", pl.lit("Control")).alias("Seating by F. Diallo"),
        sometimes(3, "with Tanabe", pl.lit("5B")).alias("class"),
        pl.col("pre").alias("Distance to Ingeborg"),
        pl.when(place % 4 < 2).then(pl.lit("near Giacomo")).otherwise(pl.lit("alone")).alias("seat"),
        (pl.Series(names) != ROUTES["being filtered out"]).alias("Consent (Morozova)"),
    )
    log.write_csv(log_path := folder / "lindqvist_annika-2021.csv")
    scores.write_csv(folder / "scores.csv")
    roles = {
        "outcome": ("Marks by Oksana",),
        "group": ("Seating by F. Diallo",),
        "covariate": ("Distance to Ingeborg", "seat"),
    }
    recipe = replace(
        Recipe.of(log_path, folder / "scores.csv").with_roles(roles),
        meanings=(("saw thandiwe.okonkwo", "ignore"),),
        excluded=(ids[ROUTES["being excluded"]],),
        filters=(Filter("Consent (Morozova)", ("true",)),),
    )
    coding = Coding(type_tau=(("Wrote to JOSE NUNEZ", (3.0,)),))
    search = analyze(load(recipe), replace(QUICK, coding=coding, sweep=(replace(coding, level="problem"),)))
    notes = (
        TacticNote(search.leader.number, 0, "Ximena’s way", "Like bartholomew, zebedee, Perpetua and C. Abernathy."),
        TacticNote(search.leader.number, 1, "Careful", ORDINARY),
    )
    return Study((replace(Study.of(search).analysis, name="Without ZIMMERMANN", notes=notes),))


def routes_in(text):
    squeezed = re.sub(r"\s", "", folded(text))
    return {
        route for route, name in ROUTES.items() if any(word in squeezed for word in re.findall(r"\w{3,}", folded(name)))
    }


def html_text(path):
    page = path.read_text(encoding="utf-8")
    drawings = [b64decode(data).decode() for data in re.findall(r'base64,([^"]*)', page)]
    assert drawings
    return html.unescape("".join([re.sub(r'base64,[^"]*', "", page), *drawings]))


def saved_text(study, folder):
    save(study, folder / "copy.tacticlens")
    return b"".join(members(folder / "copy.tacticlens").values()).decode("raw_unicode_escape", "ignore")


def test_the_default_report_names_nobody(study, tmp_path):
    def texts(**choice):
        page, pdf, word = (tmp_path / f"report.{ending}" for ending in ("html", "pdf", "docx"))
        write_report(study, page, pdf, word, choices=ReportChoices(**choice))
        parts = b"".join(part for name, part in members(word).items() if name.endswith(".xml"))
        return html_text(page), pdf_text(pdf.read_bytes()), html.unescape(parts.decode())

    for text in texts(name_students=True):
        assert routes_in(text) >= {"the log's file name", "an action label", "a test unit", "a group", "a note"}
    for text in texts():
        assert routes_in(text) == set()
        assert not re.search(r"sim-\d|Pupil[a-e]", text)
        assert all("".join(words.split()) in "".join(text.split()) for words in (ORDINARY, "Careful", "Control"))


def test_the_methods_paragraph_names_nobody(study):
    assert routes_in(methods_paragraph(study.analysis.search)) >= {
        "an action label",
        "a covariate",
        "a filter's column",
    }
    paragraph = methods_paragraph(masked_analysis(study).search)
    assert routes_in(paragraph) == set()
    assert "controlled for “Distance to [name" in paragraph


def test_masking_changes_no_figure(study):
    tactics, masked = study.analysis.tactics(), masked_analysis(study).tactics()
    assert masked.of_action.tolist() == tactics.of_action.tolist()
    assert masked.predicted.tolist() == tactics.predicted.tolist()
    assert not masked_analysis(study).stale


@pytest.mark.parametrize("share", [with_coded_students, tactics_only])
def test_a_copy_to_share_names_nobody(study, share, tmp_path):
    assert routes_in(saved_text(study, tmp_path)) == set(ROUTES)
    text = saved_text(share(study), tmp_path)
    assert routes_in(text) == set()
    assert not re.search(r"sim-\d|Pupil[a-e]", text)
    assert "Careful" in text
    assert ORDINARY not in text


def test_notes_and_places_are_kept_only_as_the_user_saw_them(study, tmp_path):
    notes, places = extra_texts(study)
    coded = with_coded_students(study, Extras(notes=True, places=True))
    assert routes_in(saved_text(coded, tmp_path)) == set()
    analysis = reopened(coded, tmp_path).analysis

    def unnumbered(texts):
        return sorted(re.sub(r"\[name \d+\]", "[name]", text) for text in texts)

    assert ORDINARY in notes
    assert unnumbered(note.notes for note in analysis.notes) == unnumbered(notes)
    actions = analysis.dataset.actions
    assert unnumbered([*actions.problem.names, *actions.step.names]) == unnumbered(places)


def test_the_table_of_parameters_names_nobody(study, tmp_path):
    export_table(study, "parameters", tmp_path / "parameters.csv")
    assert routes_in((tmp_path / "parameters.csv").read_text(encoding="utf-8")) == set()


@pytest.mark.usefixtures("own_folders")
def test_names_are_still_known_after_a_question_without_the_file_of_names(study):
    save(study, "study.tacticlens")
    students = study.analysis.dataset.actions.students
    pl.DataFrame({"student": students, "Marks by Oksana": range(len(students))}).with_columns(
        pl.lit(True).alias("Consent (Morozova)")
    ).write_csv("later.csv")
    question = "--scores", "later.csv", "--column", "outcome=Marks by Oksana"
    run("ask", "study.tacticlens", *question, "--out", "out")
    assert (
        routes_in(html_text(Path("out/report.html")) + Path("out/summary.json").read_text("raw_unicode_escape"))
        == set()
    )


@pytest.mark.usefixtures("own_folders")
@pytest.mark.parametrize("share", [with_coded_students, tactics_only])
def test_a_copy_with_masked_labels_still_sorts_another_log_alike(study, share):
    save(share(study), "shared.tacticlens")
    save(study, "study.tacticlens")
    pl.read_csv(study.analysis.dataset.recipe.log.paths[0]).filter(~pl.col("action").str.contains(" ")).write_csv(
        "next.csv"
    )
    for name in ("study", "shared"):
        run("apply", f"{name}.tacticlens", "next.csv", "--out", name)
    ours, theirs = (pl.read_csv(f"{name}/sequences.csv") for name in ("study", "shared"))
    named = pl.selectors.matches("^tactic|^probability")  # the copy's names for the tactics are masked
    assert theirs.drop(named).equals(ours.drop(named))
    assert theirs.select(named).drop("tactic").rows() == ours.select(named).drop("tactic").rows()
    assert (theirs["tactic"] == "Careful").equals(ours["tactic"] == "Careful")


def test_the_report_withholds_a_group_of_one(small_search, tmp_path):
    groups = Labels.of(["Alone", *["A", "B"] * 11, "A"])
    students = replace(small_search.dataset.students, groupings=(Grouping("condition", groups),))
    search = replace(small_search, dataset=replace(small_search.dataset, students=students))
    write_report(Study.of(search), tmp_path / "report.html")
    text = html_text(tmp_path / "report.html")
    assert "Alone" not in text
    assert "Withheld, for having under 5 students: 1 group." in text
