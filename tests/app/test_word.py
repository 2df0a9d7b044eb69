"""The report for Word, read back with python-docx."""

import zipfile

import docx
import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox

from app.report.write import write_report
from core.report.parts import PARTS, ReportChoices
from core.study.model import Study
from core.tactics.tactics import TacticNote
from tests.app.test_figure_system import pixels
from tests.app.test_report import MARKUP, Page, changed, marked_up  # noqa: F401
from tests.app.user import named


def written(study, folder, **choices):
    write_report(study, folder / "report.docx", choices=ReportChoices(**choices))
    return docx.Document(folder / "report.docx")


def in_style(document, name):
    return ["".join(each._p.xpath(".//w:t/text()")) for each in document.paragraphs if each.style.name == name]


def test_it_has_the_web_pages_tables_and_figures_under_numbered_captions(qapp, small_search, tmp_path):
    document, page = written(Study.of(small_search), tmp_path), Page(Study.of(small_search), tmp_path)
    captions = in_style(document, "Caption")
    for kind, count in (("Figure", len(page.figures)), ("Table", page.source.count("<b>Table "))):
        assert [each for each in captions if each.startswith(kind)] == [f"{kind} {n + 1}" for n in range(count)]
    assert len(document.inline_shapes) == len(page.figures)
    assert len(document.element.xpath("//w:fldSimple[contains(@w:instr, 'SEQ')]")) == len(captions)
    assert {"Evidence", "Tactics", "Methods", "References"} <= set(in_style(document, "Heading 1"))
    for table in document.tables:
        assert table.style.name == "APA Table"
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
        if not table.cell(0, 0).text.startswith("Commonest"):  # whose letters the page sets as chips
            assert all([cell.text for cell in row.cells] in page.rows for row in table.rows[1:])
    assert document.core_properties.author == ""


def test_word_does_not_open_it_in_compatibility_mode(qapp, small_search, tmp_path):
    settings = written(Study.of(small_search), tmp_path, parts=frozenset({"paper"})).settings.element
    assert settings.xpath("//w:compatSetting[@w:name='compatibilityMode']/@w:val") == ["15"]


def test_only_the_ticked_parts_go_in_and_simulated_data_still_say_so(qapp, small_search, tmp_path):
    document = written(Study.of(small_search), tmp_path, parts=frozenset({"students", "paper"}))
    assert in_style(document, "Heading 1") == ["Students", "Methods", "Results", "References"]
    assert in_style(document, "Caption") == ["Figure 1", "Figure 2"]
    assert any(text.startswith("Simulated data.") for text in in_style(document, "Body Text"))


@pytest.mark.parametrize("greyscale", [False, True])
def test_figures_can_be_in_greyscale(qapp, small_search, tmp_path, greyscale):
    written(Study.of(small_search), tmp_path, parts=frozenset({"students"}), greyscale=greyscale)
    with zipfile.ZipFile(tmp_path / "report.docx") as packed:
        pictures = [pixels(QImage.fromData(packed.read(name))) for name in packed.namelist() if name.endswith(".png")]
    assert [not np.ptp(picture, axis=2).any() for picture in pictures] == [greyscale] * 2


def test_markup_and_control_characters_stay_text_and_no_student_is_named(qapp, marked_up, tmp_path):  # noqa: F811
    note = TacticNote(marked_up.analysis.search.leader.number, 0, f"tactic{MARKUP}\x01", "pupil3" + MARKUP + "\x0b")
    document = written(changed(marked_up, notes=(note,)), tmp_path)
    assert any(f"tactic{MARKUP}\ufffd" in cell.text for cell in document.tables[0].columns[0].cells)
    assert "pupil" not in document.element.xml


def test_the_dialog_makes_a_word_report_of_the_ticked_parts_and_remembers_them(user, course, answers, tmp_path):
    def only_methods(dialog):
        user.click(named(dialog, "None"))
        assert not dialog.go_on.isEnabled()
        assert "Tick at least one" in dialog.go_on.toolTip()
        user.click(next(box for box in dialog.findChildren(QCheckBox) if box.text() == PARTS["paper"]))

    answers += [only_methods, "Save…", tmp_path / "first", "Close", "Save…", tmp_path / "second", "Close"]
    for name in ("first", "second"):
        user.click("Make a report")
        document = docx.Document(tmp_path / f"{name}.docx")
        assert in_style(document, "Heading 1") == ["Methods", "Results", "References"]


def test_a_reference_has_its_journal_in_italics(qapp, small_search, tmp_path):
    document = written(Study.of(small_search), tmp_path, parts=frozenset({"paper"}))
    references = [each for each in document.paragraphs if each.style.name == "Bibliography"]
    italics = [run.text for each in references for run in each.runs if run.italic]
    assert "Journal of Classification, 2" in italics
    assert len(italics) == len(references)
    assert not any("*" in each.text for each in references)
