import re
import threading
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLabel, QTableView

from app.figures.page import PrintedFigure
from app.report.pdf import pdf_bytes
from app.report.write import write_report
from app.support.worker import Worker
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import verdict_of
from core.data.actions import ActionType
from core.data.check import DataCheck, StudentList
from core.data.remarks import Remark
from core.data.students import Students
from core.evidence.model import Evidence
from core.jobs import Job
from core.reading.presets import PLAIN
from core.report.blocks import Numbered, Paragraph, Report
from core.report.parts import ReportChoices
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.model import Study
from core.tactics.tactics import TacticNote
from core.wording import glossary
from core.wording.table import result_table
from tests.pdf import pdf_text

MARKUP = '</td>"><script>{{ 7*7 }}</script><u>&amp;'
QUICK = SearchSettings(hmms=(2, 3), states=(2, 2))


class Page(HTMLParser):
    def __init__(self, study, folder, **options):
        super().__init__()
        self.text, self.tags, self.rows, self.addresses, self._cell = "", set(), [], [], False
        write_report(study, folder / "report.html", choices=ReportChoices(**options))
        self.source = (folder / "report.html").read_text(encoding="utf-8")
        self.feed(self.source)
        pictures = (address.partition(",")[2] for address in self.addresses if address.startswith("data:"))
        self.figures = [ElementTree.fromstring(b64decode(picture)) for picture in pictures]
        self.figure_text = " ".join(text for figure in self.figures for text in figure.itertext())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append("")
            self._cell = True

    def handle_endtag(self, tag):
        self._cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self._cell:
            self.rows[-1][-1] += data


def changed(study, **changes):
    return study.with_analysis(replace(study.analysis, **changes))


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.fixture(scope="module")
def marked_up():
    dataset = simulate(World(students=12, actions=1500)).dataset
    ids = tuple(f"pupil{number}{MARKUP}" for number in range(12))
    actions = replace(dataset.actions, students=ids, types=(ActionType(f"type{MARKUP}", "t"), dataset.actions.types[1]))
    unmatched = StudentList(Remark("unscored"), 1, ("pupil-unmatched",))
    check = DataCheck(PLAIN.name, (("log", 0),), 1, 1, 12, (), lists=(unmatched,))
    students = replace(dataset.students, outcomes=(replace(dataset.outcome, name=f"outcome{MARKUP}"),))
    dataset = replace(dataset, name=f"log{MARKUP}", actions=actions, students=students, check=check)
    search = analyze(dataset, Settings(search=QUICK))
    note = TacticNote(search.leader.number, 0, f"tactic{MARKUP}", f"note{MARKUP}")
    return changed(Study.of(search), notes=(note,))


def test_the_reports_numbers_are_the_windows(visit, small_search, tmp_path):
    page, compared = Page(Study.of(small_search), tmp_path), 0
    findings = visit("findings", small_search)
    labels = [label.text() for label in findings.findChildren(QLabel)]
    verdict = verdict_of(small_search)
    for sentence in (verdict.headline, verdict.text):
        assert sentence in labels
        assert sentence in page.text
    assert f"New-student R² = {small_search.evidence.new_students.r2:.2f}".replace("0.", ".") in page.text

    for panel in (findings, visit("collections")):
        for view in panel.findChildren(QTableView):
            model = view.model()
            for row in range(
                min(4, model.rowCount()) if re.search("link|Ranking|Regression", view.accessibleName()) else 0
            ):
                cells = [model.index(row, i).data(Qt.ItemDataRole.DisplayRole) for i in range(model.columnCount())]
                assert cells in page.rows
                compared += 1
    assert compared >= 12


def test_the_page_stands_alone_and_has_every_part(qapp, small_search, tmp_path):
    page = Page(Study.of(small_search), tmp_path)
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert not re.search(r"url\(|@import", page.source)
    for words in ("Simulated data", "Would it predict new students?", "Commonest sequences", "(seed 0)", "Shih, B."):
        assert words in page.text
    assert page.text.count("Model of “") == len(small_search.leader.collection)
    assert all("Simulated data" in "".join(figure.itertext()) for figure in page.figures)


def test_markup_stays_text(qapp, marked_up, tmp_path):
    page = Page(marked_up, tmp_path, name_students=True)
    assert not page.tags & {"script", "u"}
    for whose in ("pupil3", "type", "tactic", "note", "outcome", "log"):
        assert whose + MARKUP in page.text
    assert "<script>" in page.figure_text
    assert not [part for figure in page.figures for part in figure.iter() if part.tag.endswith("script")]


def test_no_student_is_named_unless_asked(qapp, marked_up, tmp_path):
    page = Page(marked_up, tmp_path)
    assert "pupil" not in page.source + page.figure_text
    assert "pupil-unmatched" in Page(marked_up, tmp_path, name_students=True).text


def test_it_says_when_the_verdict_is_about_something_else(qapp, marked_up, tmp_path):
    study = changed(marked_up, settings=Settings(), chosen=marked_up.analysis.search.candidates[1].number)
    text = Page(study, tmp_path).text
    assert "Out of date" in text
    assert "The verdict and the checks are about" in text


@pytest.mark.parametrize("case", ["no scores", "no checks", "one sequence each", "sweep", "stopped"])
def test_every_kind_of_analysis_has_a_report(qapp, case, tmp_path):
    dataset = simulate(World(students=12, actions=600)).dataset
    changes, says = {
        "no scores": ({}, "Would other students show these tactics?"),
        "no checks": ({"evidence": False, "search": replace(QUICK, method="published")}, "have not been checked"),
        "one sequence each": ({"coding": Coding("student", ())}, "student level"),
        "sweep": ({"sweep": (Coding("problem", (3,)),)}, "Settings compared"),
        "stopped": ({}, "was stopped"),
    }[case]
    dataset = replace(dataset, students=Students()) if case == "no scores" else dataset
    search = analyze(dataset, replace(Settings(search=QUICK), **changes))
    if case == "stopped":
        search = replace(search, findings=replace(search.findings, evidence=Evidence(), finished=False))
    study = Study.of(search)
    text = Page(study, tmp_path).text
    assert says in text
    assert not re.search(r"\b(nan|None|inf)\b", text)
    write_report(study, tmp_path / "report.pdf")
    assert pages(tmp_path / "report.pdf") >= 3


def test_a_worker_draws_every_figure_and_writes_a_pdf_of_vectors(qtbot, marked_up, tmp_path, monkeypatch):
    threads, paint = [], PrintedFigure.paint
    monkeypatch.setattr(
        PrintedFigure, "paint", lambda *given: threads.append(threading.current_thread()) or paint(*given)
    )
    worker = Worker(owner := QObject())
    with qtbot.waitSignal(worker.busy_changed, check_params_cb=lambda busy: not busy, timeout=60_000):
        worker.start(lambda job: write_report(marked_up, tmp_path / "report.pdf", job=job), lambda _: None)
    assert len(threads) > 10
    assert threading.main_thread() not in threads
    assert pages(tmp_path / "report.pdf") >= 6
    assert b"/Subtype /Image" not in (tmp_path / "report.pdf").read_bytes()
    assert "<script>" in pdf_text((tmp_path / "report.pdf").read_bytes())
    owner.deleteLater()


def test_a_table_longer_than_a_page_loses_no_row_of_the_pdf_and_repeats_its_header(qapp):
    names = [f"row{number:03}x" for number in range(150)]
    table = result_table("Long", [(glossary.Statistic("Headline", ""), names), (glossary.SHARE, [0.5] * 150)])
    report = Report(
        "Title",
        "",
        "Footer",
        (
            Paragraph("Before"),
            Numbered(
                1,
                table,
            ),
            Paragraph("After"),
        ),
    )
    pdf = pdf_bytes(report, {}, Job())
    text = pdf_text(pdf)
    assert [name for name in names if name not in text] == []
    assert text.count("Footer") == len(re.findall(rb"/Type /Page\b", pdf)) >= 3
    assert text.count("Headline") >= 3
    assert text.index("row149x") < text.index("After")


def test_a_window_that_closes_is_not_kept_waiting_for_a_figure(window, marked_up, tmp_path):
    drawing, worker = threading.Event(), Worker(window)

    def write(job):
        job = replace(job, progress=lambda fraction, doing: "figures" in doing and drawing.set())
        write_report(marked_up, tmp_path / "report.html", job=job)

    worker.start(write, lambda _: None)
    assert drawing.wait(60)
    worker.cancel()
    worker.wait()
    assert not (tmp_path / "report.html").exists()
