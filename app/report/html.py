"""The report as one HTML file that loads nothing else."""

from base64 import b64encode
from functools import cache
from pathlib import Path

import jinja2

from app.figures.export import svg_bytes
from app.report.figures import Picture, Pictures
from app.report.look import MOST_CHIPS, TONES
from app.support import theme
from core import apa
from core.jobs import Job
from core.report.blocks import Report, runs


def html_bytes(report: Report, pictures: Pictures, job: Job) -> bytes:
    def source(picture: Picture) -> str:
        job.report(picture.number / len(pictures), "Writing the web page")
        return f"data:image/svg+xml;base64,{b64encode(svg_bytes(picture.printed)).decode()}"

    page = templates().get_template("page.html").render(report=report, pictures=pictures, source=source)
    return page.encode(errors="replace")


@cache
def templates() -> jinja2.Environment:
    """blocks.html sets each kind of block, for the web page and for the PDF."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.globals |= {"runs": runs, "apa": apa, "theme": theme, "paper": theme.PAPER}
    environment.globals |= {"tones": TONES, "most_chips": MOST_CHIPS}
    return environment
