import numpy as np
import pytest

import abi  # noqa: F401  Points the `nativeops` package at the library under test before any test imports it.


@pytest.fixture(autouse=True)
def quiet_references():
    """References meet NaN, infinities and overflow on purpose."""
    with np.errstate(all="ignore"):
        yield
