"""What the report's forms have in common."""

from app.support.theme import PAPER
from core.report.blocks import ReportTone

MOST_CHIPS = 16  # of one sequence; the rest are counted
TONES: dict[ReportTone, tuple[str, str]] = {  # ink and ground
    "good": (PAPER.good, PAPER.good_soft),
    "caution": (PAPER.caution, PAPER.caution_soft),
    "bad": (PAPER.bad, PAPER.bad_soft),
    "plain": (PAPER.muted, PAPER.subtle),
}
