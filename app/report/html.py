"""The report as one HTML file that loads nothing else."""

from base64 import b64encode
from pathlib import Path

import jinja2

from app.report.look import MOST_CHIPS, TONES
from app.support import theme
from core import apa
from core.report.blocks import Report, runs


def html_bytes(report: Report) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"base64": lambda data: b64encode(data).decode(), "kind": lambda block: type(block).__name__}
    page = environment.get_template("report.html").render(
        report=report, runs=runs, apa=apa, theme=theme, paper=theme.PAPER, tones=TONES, most_chips=MOST_CHIPS
    )
    return page.encode(errors="replace")
