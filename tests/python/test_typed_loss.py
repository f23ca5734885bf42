"""`cross_entropy` against its formula."""

import numpy as np
import pytest

import nativeops as nd
from layouts import arranged, sample


@pytest.mark.parametrize(("reduction", "total"), [("mean", np.mean), ("sum", np.sum), ("none", np.asarray)])
@pytest.mark.parametrize(("dtype", "layout"), [("f8", "c"), ("f4", "f"), ("f2", "strided")])
@pytest.mark.parametrize(("shape", "axis"), [((7, 5), None), ((5,), None), ((2, 5, 3), None), ((2, 3, 5), -1)])
def test_cross_entropy(shape, axis, dtype, layout, reduction, total):
    logits = arranged(sample(*shape).astype(dtype), layout)
    rows = np.moveaxis(logits.astype("f8"), shape.index(5), -1)
    labels = np.random.default_rng(0).integers(0, 5, rows.shape[:-1])
    expected = total(np.log(np.exp(rows).sum(-1)) - np.take_along_axis(rows, labels[..., None], -1)[..., 0])
    loss = nd.call("cross_entropy", logits, labels, reduction=reduction, axis=axis).numpy()
    assert (loss.shape, loss.dtype) == (expected.shape, dtype)
    np.testing.assert_allclose(loss, expected, rtol=8 * np.finfo(dtype).eps, atol=1e-14)


def test_the_mean_of_no_examples_is_nan():
    inputs = np.zeros((0, 3)), np.zeros(0, "i8")
    assert np.isnan(float(nd.call("cross_entropy", *inputs)))
    assert float(nd.call("cross_entropy", *inputs, reduction="sum")) == 0


@pytest.mark.parametrize(
    ("logits", "labels", "message"),
    [
        (sample(2, 3), [0, 3], "index 3"),
        (sample(2, 3), [0, -1], "index -1"),
        (sample(2, 3), [0, 0.5], "whole numbers"),
        (sample(2, 3), [0], "do not fit"),
        (np.ones((2, 3), "i4"), [0, 1], "floating"),
    ],
)
def test_refusals(logits, labels, message):
    with pytest.raises(nd.Error, match=message):
        nd.call("cross_entropy", logits, labels)
