import pytest

from core import apa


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
