import numpy as np

from core import apa
from core.wording import glossary
from core.wording.table import result_table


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
