"""DL4J's convolution and batch normalisation helpers, which the backend turns on, train as stock's plain layers do."""

import pytest

import jvm

pytestmark = pytest.mark.stock

OFF = "-Dorg.eclipse.deeplearning4j.helpers.disable=true"


@pytest.fixture(scope="module")
def stocks(tmp_path_factory):
    found = jvm.stock().outcomes("Layers", tmp_path_factory.mktemp("layers"))
    del found["helpers"]
    assert sum(isinstance(outcome, str) for outcome in found.values()) < len(found) / 5
    return found


@pytest.mark.parametrize(("options", "helpers"), [([], [True, True, False]), ([OFF], [False] * 3)])
def test_layers_train_as_on_stock(stocks, tmp_path, options, helpers):
    ours = jvm.nativeops().outcomes("Layers", tmp_path, options=options)
    assert ours["helpers"][0].tolist() == helpers
    differences = {label: jvm.difference(theirs, ours[label]) for label, theirs in stocks.items()}
    assert {label: text for label, text in differences.items() if text} == {}
