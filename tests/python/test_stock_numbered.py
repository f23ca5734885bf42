"""Runs the same seeded calls of every numbered op and of the array methods on stock and on nativeops."""

import collections
import re

import pytest

import jvm
from abi import ROOT

pytestmark = pytest.mark.stock

# A pattern for the labels of calls that may differ, and words from their row in docs/differences.md.
ALLOWED = {
    "(Log|Shannon)?Entropy (INT|LONG|UBYTE|BOOL)": "not through float32 or truncated logarithms",
    r"(Mean|Norm\d|SquaredNorm|\w+Distance) (UBYTE|BOOL)": "integer means, norms and distances do not overflow",
    r"(Max|Min|NormMax|FirstIndex|LastIndex) BOOL": "The true answer for unsigned, bool and infinite values",
    r"(MatchCondition|CompareAnd)\w* BOOL": "Conditions on bools keep their mode",
    "ScalarEps BOOL": "Follow the formula in the operands' own type",
    "(FModOp|RemainderOp|Reciprocal) BOOL": "Integer or bool division or remainder by zero",
    "average INT": "divides after summing",
    r"\w*RelativeError ": "which Java's relative-error classes mean",
    "SetRange ": "Clamps to its range",
    "Not ": "An unknown op number",
    "Stabilize ": "A needed `extraParams` that is null",
}
CHAINED = "(Cosine|Rational|reductions).* HALF"


def is_allowed(label):
    return any(re.match(pattern, label) for pattern in ALLOWED)


def differences(program, folder):
    """Stock ignores the strides of some operands, so its answer for dense copies of them counts too."""
    ours = jvm.nativeops().outcomes(program, folder)
    stock = [jvm.stock().outcomes(program, folder, dense=dense) for dense in (True, False)]
    assert list(ours) == list(stock[0]) == list(stock[1])
    found, agreed = {}, collections.Counter()
    for label, outcome in ours.items():
        tolerance = {} if label.startswith("exact-") else jvm.CHAINED if re.match(CHAINED, label) else jvm.TOLERANCE
        answers = [side[label] for side in stock if not isinstance(side[label], str)] or [stock[0][label]]
        problems = [jvm.difference(answer, outcome, tolerance) for answer in answers]
        agreed[label.split()[0]] += not all(problems) and not isinstance(answers[0], str)
        if all(problems) and not is_allowed(label):
            found[label] = problems[0]
    return found | {name: "no call has an answer" for name in agreed if not agreed[name] and not is_allowed(f"{name} ")}


@pytest.mark.parametrize("program", ["NumberedCalls", "ArrayMethods"])
def test_same_answers_as_stock(program, tmp_path):
    if found := differences(program, tmp_path):
        pytest.fail("\n".join(f"{label}: {problem!r}" for label, problem in found.items()), pytrace=False)


def test_every_allowed_difference_is_documented():
    page = (ROOT / "docs/differences.md").read_text()
    assert [words for words in ALLOWED.values() if words not in page] == []
