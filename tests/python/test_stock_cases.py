"""Replays the case table in two JVMs: on stock with dense arrays, and on nativeops with seeded views of them."""

import json
import re

import numpy as np
import pytest

import jvm
from abi import CODE, ROOT
from cases import listed
from named import Case, Gradient
from test_named_ops import variants

pytestmark = pytest.mark.stock

CALLS = [*listed(Case), *(pytest.param(*each.values, id=f"{each.id}-gradient") for each in listed(Gradient))]


def requests(label, case):
    """{label: call} for each dtype in which the case is to agree with stock."""
    arguments = {
        "op": case.op,
        "ints": [int(value) for value in case.ints],
        "floats": np.array(case.floats, "f8").view("i8").tolist(),
        "bools": [bool(value) for value in case.bools],
        "dtypes": [CODE[np.dtype(dtype)] for dtype in case.dargs],
    }
    if isinstance(case, Gradient):
        lists = {np.dtype("f8"): case.prepared()[2]}
    else:
        lists = {np.dtype(dtype): inputs for dtype, (inputs, _) in zip(case.dtypes, variants(case), strict=True)}
    return {
        f"{label} {dtype}": {**arguments, "inputs": list(map(jvm.encode, inputs))}
        for dtype, inputs in lists.items()
        if not (case.stock and dtype in case.stock_dtypes)
    }


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    """Stock's and ours, for the calls of the selected tests."""
    folder, calls = tmp_path_factory.mktemp("cases"), {}
    for item in request.session.items:
        if item.originalname == test_same_answer_as_stock.__name__:
            calls |= requests(item.callspec.id, item.callspec.params["case"])
    (folder / "calls.json").write_text(json.dumps([{"label": label, **call} for label, call in calls.items()]))
    return (
        jvm.stock().outcomes("NamedCalls", folder, folder / "calls.json", dense=True),
        jvm.nativeops().outcomes("NamedCalls", folder, folder / "calls.json"),
    )


@pytest.mark.parametrize("case", CALLS)
def test_same_answer_as_stock(case, outcomes, request):
    if case.stock:
        forward = re.sub("_(bp|grad)$", "", case.op)
        if not re.search(f"`{forward}(_bp|_grad)?`", (ROOT / "docs/differences.md").read_text()):
            pytest.fail(f"docs/differences.md does not name `{forward}`", pytrace=False)
    theirs, ours = outcomes
    labels = requests(request.node.callspec.id, case)
    problems = {x: ours[x] if isinstance(ours[x], str) else jvm.difference(theirs[x], ours[x]) for x in labels}
    if any(problems.values()):
        pytest.fail("\n".join(f"{label}: {problem}" for label, problem in problems.items() if problem), pytrace=False)
    if labels and all(isinstance(theirs[label], str) for label in labels):
        pytest.skip(f"stock has no answer: {theirs[next(iter(labels))]}")
