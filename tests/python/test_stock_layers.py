"""The helpers for convolution and batch normalisation, which the backend turns on, act as stock's plain layers do."""

import pytest

import jvm

pytestmark = pytest.mark.stock

OFF = "-Dorg.eclipse.deeplearning4j.helpers.disable=true"


@pytest.fixture(scope="module")
def stocks(tmp_path_factory):
    found = jvm.stock().outcomes("Layers", tmp_path_factory.mktemp("layers"))
    del found["helpers"]
    # With workspaces, the plain batch normalisation gives gradients only within `fit`.
    found = {label: found[label.replace("ENABLED", "NONE")] for label in found}
    assert sum(isinstance(outcome, str) for outcome in found.values()) < len(found) / 5
    return found


@pytest.mark.parametrize(("options", "helpers"), [([], [True, True, False]), ([OFF], [False] * 3)])
def test_layers_train_as_on_stock(stocks, tmp_path, options, helpers):
    ours = jvm.nativeops().outcomes("Layers", tmp_path, options=options)
    assert ours["helpers"][0].tolist() == helpers
    assert "not currently supported" in stocks["series"]
    assert "not currently supported" in ours["series"]
    labels = [label for label in stocks if helpers[1] or "ENABLED" not in label]
    differences = {label: jvm.difference(stocks[label], ours[label], jvm.CHAINED) for label in labels}
    assert {label: text for label, text in differences.items() if text} == {}
