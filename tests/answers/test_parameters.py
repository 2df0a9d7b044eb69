from core.answers.parameters import probability_table
from core.data.actions import ATTEMPT, HINT
from core.sequences.alphabet import Alphabet, Coding


def test_the_probability_table_reads_down_each_state(small_class):
    table = probability_table(small_class.tactics[3], Alphabet.of((ATTEMPT, HINT), Coding()))
    rows = {name: values for name, *values in table.rows}
    assert rows["H (long hint)"] == [".82", ".03"]
    assert (rows["Go to state 2"], rows["End here"]) == ([".55", ".12"], [".00", ".80"])
