"""The helper for DL4J's LSTM layer runs where it should, and acts as stock's plain layer does."""

import re

import pytest

import jvm

pytestmark = pytest.mark.stock

OFF = "-Dorg.eclipse.deeplearning4j.helpers.disable=true"

# The calls of `lstmLayer` and of `lstmLayer_bp` in the cases whose names match; the first pattern counts. A layer that
# is trained twice and then run makes (3, 2).
CALLS = {
    r"activation subclass|.* (capped relu|hard tanh|scaled elu)": (0, 0),
    r"(cell|gates|at zero) .*|two slopes|changed .*": (1, 1),
    r"(mask|unmasked gradient) (gaps|halves|late)": (0, 0),
    r"unmasked gradient (padded|unused)": (1, 0),
    r"(mask|unmasked gradient) .*": (1, 1),
    r"last step (gaps|halves|late|of both padded)|zeros as mask|graph": (3, 2),
    r"zeros as mask with every label": (3, 0),
    r"last step .*|(plain|dropout|noise|frozen with gradients)( padded)?": (6, 4),
    r"frozen( padded)?": (6, 0),
    r"(joined|multiplied)( padded)?": (9, 6),
    r"truncated to .*": (5, 4),
    r"back 12( padded)?": (2, 1),
    r"back 3( padded)?|single steps|state after padding": (2, 0),
    r"runs of steps": (3, 0),
    r"sizes .*": (2, 1),
}


def test_lstms_run_and_train_as_on_stock(tmp_path):
    stocks, ours = (backend.outcomes("Lstms", tmp_path) for backend in (jvm.stock(), jvm.nativeops()))
    assert {label: outcome for label, outcome in stocks.items() if isinstance(outcome, str)} == {}
    differences = {label: jvm.difference(stocks[label], ours[label], jvm.CHAINED) for label in stocks}
    assert {label: text for label, text in differences.items() if text} == {}


def test_lstms_use_the_ops_where_they_can(tmp_path):
    outcomes = jvm.nativeops().outcomes("Lstms", tmp_path, options=["-Dcount=true"])
    expected = {
        label: next(calls for names, calls in CALLS.items() if re.fullmatch(names, label.split(",")[0]))
        for label in outcomes
    }
    assert {label: tuple(outcome[0]) for label, outcome in outcomes.items()} == expected


@pytest.mark.parametrize(
    ("dtype", "setting", "options", "found"),
    [
        ("FLOAT", "default", [], "true"),
        ("HALF", "default", [], "false"),
        ("FLOAT", "default", [OFF], "false"),
        ("FLOAT", "forbidden", [], "false"),
        ("FLOAT", "own loader", [], "false"),
    ],
)
def test_the_search_for_an_lstm_helper_is_quiet_and_obeys_the_user(dtype, setting, options, found):
    process = jvm.nativeops().java("LstmSearch", dtype, setting, options=options)
    assert process.stdout == f"{found} CPU\n", process.stderr
    assert not re.search("WARN|ERROR", process.stderr)


def test_no_helper_loads_without_dl4j():
    jars = [jar for jar in jvm.nativeops().jars if not jar.name.startswith("deeplearning4j")]
    process = jvm.Backend("", jars).java("Lifetimes", "sum", options=["-verbose:class"])
    assert "NativeOpsBackend 6.0" in process.stdout, process.stderr
    assert set(re.findall(r"dev\.nativeops\.nd4j\.dl4j\.(\w+)", process.stdout)) == {"LayerHelpers"}
