"""Named ops that do more than write their outputs."""

import numpy as np
import pytest

from layouts import LAYOUTS, arranged, sample
from named import Call

OPERATIONS = [np.add, np.subtract, np.multiply, np.divide, lambda x, u: u - x, lambda x, u: u / x, lambda _, u: u]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("code", range(len(OPERATIONS)))
def test_scatter_update_changes_the_columns_of_its_input(code, layout):
    expected, updates, columns = sample(3, 5), sample(3, 3), [4, 0, 4]
    x = arranged(expected, layout)
    for column, update in zip(columns, updates.T, strict=True):
        expected[:, column] = OPERATIONS[code](expected[:, column], update)
    [output] = Call("scatter_update", [x, updates], ints=[code, 1, 0, 3, *columns]).results()
    np.testing.assert_array_equal(x, expected)
    np.testing.assert_array_equal(output, expected)


def test_print_variable_prints_the_elements_in_row_major_order(capfd):
    Call("print_variable", [np.arange(4.0).reshape(2, 2).T]).results()
    assert capfd.readouterr().out == "float64 [2, 2] [0.0, 2.0, 1.0, 3.0]\n"
