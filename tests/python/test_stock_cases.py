"""Replays the case table in two JVMs: on stock with dense arrays, and on nativeops with seeded views of them."""

import collections
import json
import re
from pathlib import Path

import numpy as np
import pytest

import jvm
from abi import CODE, ROOT
from cases import listed
from named import Case, Gradient
from test_named_ops import variants

pytestmark = pytest.mark.stock

CALLS = [*listed(Case), *(pytest.param(*each.values, id=f"{each.id}-gradient") for each in listed(Gradient))]

# For each op and `stock=` reason: in how many of the marked cases stock differs, and whether in "values", in "shapes"
# or dtypes, or in that it "fails". Cases in which it "crashes", hangs or reads stray memory are not given to it.
# Runs under several values of glibc's `MALLOC_PERTURB_` help to find the last.
STATED = {
    (op, reason): stated
    for op, reason, stated in (
        line.split("\t") for line in Path(__file__).with_name("stock_differences.tsv").read_text().splitlines()
    )
}
MARKED = collections.defaultdict(list)
for each in CALLS:
    if each.values[0].stock:
        MARKED[each.values[0].op, each.values[0].stock].append(each)

CHAINED = {"adjust_hue", "adjust_saturation", "conv2d", "conv3dnew", "lrn", "qr", "sqrtm"}
# In float64, stock has a float32 constant or step in these.
SINGLE = (
    "adjust_|hsv_to_rgb|crop_and_resize|batchnorm_bp|reduce_variance_bp|dropout_bp|lstmLayer|rationaltanh|mergeavg"
    "|hardsigmoid|lrelu"
)


def tolerance(op):
    return (jvm.CHAINED if op in CHAINED else jvm.TOLERANCE) | ({} if re.match(SINGLE, op) else {"float64": 1e-12})


def requests(label, case, marked=False):
    """{label: call} for each dtype in which the case is to agree with stock, or else is marked."""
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
        if marked == bool(case.stock and dtype in case.stock_dtypes)
    }


def replayed(calls, folder, **flags):
    """Stock's outcomes, for which the calls have `flags`, and ours."""
    for name, extra in [("theirs.json", flags), ("ours.json", {})]:
        (folder / name).write_text(json.dumps([{"label": label, **call, **extra} for label, call in calls.items()]))
    return (
        jvm.stock().outcomes("NamedCalls", folder, folder / "theirs.json", dense=True),
        jvm.nativeops().outcomes("NamedCalls", folder, folder / "ours.json"),
    )


def selected(request, test):
    return [item.callspec for item in request.session.items if item.originalname == test.__name__]


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    calls = {}
    for chosen in selected(request, test_same_answer_as_stock):
        calls |= requests(chosen.id, chosen.params["case"])
    return replayed(calls, tmp_path_factory.mktemp("cases"))


@pytest.fixture(scope="module")
def marked_outcomes(request, tmp_path_factory):
    calls = {}
    for chosen in selected(request, test_stock_differs_as_stated):
        for each in MARKED[chosen.params["key"]]:
            calls |= requests(each.id, each.values[0], marked=True)
    return replayed(calls, tmp_path_factory.mktemp("marked"), marked=True)


@pytest.mark.parametrize("case", CALLS)
def test_same_answer_as_stock(case, outcomes, request):
    theirs, ours = outcomes
    labels = requests(request.node.callspec.id, case)
    problems = {
        x: ours[x] if isinstance(ours[x], str) else jvm.difference(theirs[x], ours[x], tolerance(case.op))
        for x in labels
    }
    if any(problems.values()):
        pytest.fail("\n".join(f"{label}: {problem}" for label, problem in problems.items() if problem), pytrace=False)
    if labels and all(isinstance(theirs[label], str) for label in labels):
        pytest.skip(f"stock has no answer: {theirs[next(iter(labels))]}")


def kind(theirs, ours, op):
    assert not isinstance(ours, str), ours
    if isinstance(theirs, str):
        return "fails"
    difference = jvm.difference(theirs, ours, tolerance(op))
    return difference and ("shapes" if difference.startswith("stock gives") else "values")


@pytest.mark.parametrize("key", [key for key in MARKED if STATED.get(key) != "crashes"], ids=": ".join)
def test_stock_differs_as_stated(key, marked_outcomes):
    theirs, ours = marked_outcomes
    labels = [requests(each.id, each.values[0], marked=True) for each in MARKED[key]]
    kinds = [{kind(theirs[label], ours[label], key[0]) for label in case} - {None} for case in labels]
    found = f"{sum(map(bool, kinds))} of {len(kinds)}: {', '.join(sorted(set().union(*kinds)))}"
    # Where stock reads outside its arrays, it fails in one run and gives other values in the next.
    count, _, stated = STATED.get(key, "").partition(": ")
    is_stated = found.startswith(f"{count}: ") and not set().union(*kinds).isdisjoint(stated.split(", "))
    assert is_stated, "\t".join([*key, found])


def test_every_marked_op_is_stated_and_documented():
    assert STATED.keys() == MARKED.keys()
    page = (ROOT / "docs/differences.md").read_text()
    forwards = {re.sub("_(bp|grad)$", "", op) for op, _ in MARKED}
    assert [op for op in forwards if not re.search(f"`{op}(_bp|_grad)?`", page)] == []
