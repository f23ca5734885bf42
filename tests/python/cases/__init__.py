"""The table of named-op cases. Each module is one family, and has a list `CASES` of the types in `named.py`."""

import collections
import importlib
import pkgutil

import pytest

CASES = [
    case
    for module in pkgutil.iter_modules(__path__)
    for case in importlib.import_module(f"{__name__}.{module.name}").CASES
]


def listed(kind):
    """The cases of one type as test parameters, numbered for each op."""
    by_op = collections.defaultdict(list)
    for case in CASES:
        if isinstance(case, kind):
            by_op[case.op].append(case)
    return [pytest.param(case, id=f"{op}-{number}") for op, cases in by_op.items() for number, case in enumerate(cases)]
