"""Write an analysis's report."""

from collections.abc import Callable
from pathlib import Path

from app.figures.export import ensure_application
from app.figures.page import PrintStyle
from app.report.figures import Pictures, pictures_for
from app.report.html import html_bytes
from app.report.pdf import pdf_bytes
from core.atomic import replacing
from core.errors import InputError
from core.jobs import Job
from core.report.blocks import Report
from core.report.content import compose
from core.report.parts import ReportChoices
from core.study.masking import masked_analysis
from core.study.model import Study


def write_report(study: Study, *paths: Path, choices: ReportChoices | None = None, job: Job | None = None) -> None:
    """For Word, as PDF or as a web page, by each path's ending. Call it from a worker, or with no window at all."""
    choices, job = choices or ReportChoices(), job or Job()
    writers = [_writer(path) for path in paths]
    ensure_application()
    job.report(0, "Writing the report")
    report = compose(study.analysis if choices.name_students else masked_analysis(study), choices)
    pictures = pictures_for(report, PrintStyle(greyscale=choices.greyscale), job.part(0.2, 0.4))
    for place, (path, writer) in enumerate(zip(paths, writers, strict=True)):
        data = writer(report, pictures, job.part(0.4, 1).part(place / len(paths), (place + 1) / len(paths)))
        job.check()
        with replacing(path) as draft:
            draft.write_bytes(data)


def _writer(path: Path) -> Callable[[Report, Pictures, Job], bytes]:
    match path.suffix.lower():
        case ".html" | ".htm":
            return html_bytes
        case ".pdf":
            return pdf_bytes
        case ".docx":
            from app.report.word import docx_bytes  # its library takes a while to load

            return docx_bytes
    raise InputError("A report's name must end in .docx, .pdf or .html.")
