"""Every export survives null for each pointer, with zero, one or minus one for each number."""

import pytest

from abi import DECLARED, Pointer, raw

# These would change the process for the tests that follow.
SETTERS = {"nd_set_threads", "setOmpNumThreads", "setElementThreshold", "enableDebugMode", "enableVerboseMode"}


@pytest.mark.parametrize("number", [0, 1, -1])
def test_no_export_crashes_or_panics(number):
    for name in sorted(set(DECLARED) - SETTERS):
        export = getattr(raw, name)
        export(
            *(
                None if kind is Pointer else number % 2 if "char" in kind.__name__ else number
                for kind in export.argtypes
            )
        )
        assert not (raw.lastErrorCode() and b"internal error" in raw.lastErrorMessage()), name
