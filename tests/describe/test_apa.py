import numpy as np
import pytest

from core import apa
from core.wording import glossary
from core.wording.table import result_table


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (apa.p_value, 0.0321, ".032"),
        (apa.p_value, 0.001, ".001"),
        (apa.p_value, 0.00099, "< .001"),
        (apa.p_value, 1.0, "> .999"),
        (apa.bounded, 0.456, ".46"),
        (apa.bounded, -0.456, "-.46"),
        (apa.bounded, -0.001, ".00"),
        (apa.bounded, 0.999, "1.00"),
        (apa.bounded, -10.5, "-10.50"),
        (apa.number, 1234.567, "1,234.57"),
        (apa.number, -0.000123, "-0.00012"),
        (apa.number, -1e-17, "0.00"),
        (apa.share, 0.3421, "34.2%"),
        (apa.share, 0.0001, "< 0.1%"),
        (apa.share, 0.9999, "> 99.9%"),
        (apa.share, 0.0, "0.0%"),
        (apa.share, 1.0, "100.0%"),
        (apa.points, -0.032, "-3.2"),
        (apa.points, -0.0001, "+0.0"),
        (apa.count, 1399, "1,399"),
    ],
)
def test_numbers_are_written_in_apa_style(write, value, text):
    assert write(value) == text


def test_a_statistic_writes_phrases_intervals_and_gaps():
    assert glossary.P.phrase(0.0002) == "p < .001"
    assert glossary.TEST_R.phrase(0.5) == "Test r = .50"
    assert glossary.G_INTERVAL.text((-0.2, 1.0)) == "[-0.20, 1.00]"
    assert {glossary.G_INTERVAL.text(value) for value in (None, np.nan, np.inf, (np.nan, 1.0))} == {apa.MISSING}


def test_every_statistic_explains_itself_in_one_sentence():
    statistics = [value for value in vars(glossary).values() if isinstance(value, glossary.Statistic)]
    assert statistics
    for statistic in statistics:
        assert statistic.meaning.endswith(".")
        assert ". " not in statistic.meaning


def test_a_table_drops_columns_with_nothing_to_show():
    shown = result_table("T", [(glossary.RANK, [1, 2]), (glossary.TEST_R, [None, None]), (glossary.P, [0.5, None])])
    assert shown.header == ["Rank", "p"]
    assert shown.rows == [["1", ".500"], ["2", apa.MISSING]]
