"""Write a study's report."""

from pathlib import Path

from app.figures.export import ensure_application, svg_bytes
from app.report.figures import illustrated
from app.report.html import html_bytes
from app.report.pdf import pdf_bytes, recording
from core.atomic import replacing
from core.errors import InputError
from core.jobs import Job
from core.report.content import compose
from core.study.masking import masked_analysis
from core.study.model import Study

SUFFIXES = (".html", ".htm", ".pdf")


def write_report(study: Study, *paths: Path, name_students: bool = False, job: Job | None = None) -> None:
    """As HTML or PDF, by each path's ending. Call it from a worker of the window, or with no window at all."""
    job = job or Job()
    if any(path.suffix.lower() not in SUFFIXES for path in paths):
        raise InputError("A report's name must end in .html or .pdf.")
    ensure_application()
    job.report(0, "Writing the report")
    report = compose(study.analysis if name_students else masked_analysis(study), name_students)
    for place, path in enumerate(paths):
        part = job.part(place / len(paths), (place + 1) / len(paths))
        if path.suffix.lower() == ".pdf":
            data = pdf_bytes(illustrated(report, recording, part.part(0, 0.7)), part.part(0.7, 1))
        else:
            data = html_bytes(illustrated(report, svg_bytes, part))
        job.check()
        with replacing(path) as draft:
            draft.write_bytes(data)
