"""SameDiff graphs that come from elsewhere, or go there."""

import numpy as np
import pytest

import jvm

pytestmark = pytest.mark.stock


def test_graphs_saved_here_load_on_stock(tmp_path):
    ours = jvm.nativeops().outcomes("SavedGraphs", tmp_path, "save", tmp_path)
    theirs = jvm.stock().outcomes("SavedGraphs", tmp_path, "load", tmp_path)
    assert list(theirs) == list(ours) != []
    for label, outcome in theirs.items():
        assert not isinstance(outcome, str), f"{label}: {outcome}"
        assert jvm.difference(outcome, ours[label]) is None, label


def test_an_imported_softmax_is_along_the_last_axis(tmp_path, monkeypatch):
    # The importers leave lists of their nodes in the working directory.
    monkeypatch.chdir(tmp_path)
    found = jvm.nativeops().outcomes("Imports", tmp_path)
    assert len(found) == 2
    for label, outcome in found.items():
        assert not isinstance(outcome, str), f"{label}: {outcome}"
        x, y, saved, gradient = outcome
        expected = np.exp(x) / np.exp(x).sum(-1, keepdims=True)
        np.testing.assert_allclose([y, saved], [expected] * 2, rtol=1e-5)
        slope = 2 * expected * (expected - (expected**2).sum(-1, keepdims=True))
        np.testing.assert_allclose(gradient, slope, atol=1e-6)
