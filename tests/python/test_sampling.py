"""The distributions of the named random ops, and what they do to the generator."""

import numpy as np
import pytest
from scipy import special, stats

import nativeops as nd
from named import Call

MANY = np.array([20_000])


@pytest.mark.parametrize("shape", [0.1, 1.0, 7.5])
def test_gamma_values_follow_their_distribution(shape):
    [values] = Call("random_gamma", [MANY, np.array(shape), np.array(4.0)]).results()
    assert stats.kstest(values, stats.gamma(shape, scale=1 / 4).cdf).pvalue > 1e-3


def test_multinomial_classes_follow_the_softmax():
    logits = np.array([[-5.0, -4, -6, -4.5]])
    [classes] = Call("random_multinomial", [logits, MANY], ints=[0]).results()
    np.testing.assert_allclose(np.bincount(classes[0]) / MANY, special.softmax(logits[0]), atol=0.015)


def test_shuffling_reorders_whole_slices():
    rows = np.arange(200).reshape(50, 4)
    [shuffled] = Call("random_shuffle", [rows]).results()
    assert (shuffled != rows).any()
    np.testing.assert_array_equal(shuffled[np.argsort(shuffled[:, 0])], rows)


@pytest.mark.parametrize(
    ("op", "inputs"),
    [
        ("randomuniform", [[9]]),
        ("random_gamma", [[9], 2.0]),
        ("random_poisson", [[9], 20.0]),
        ("random_shuffle", [range(20)]),
        ("random_crop", [range(999), [3]]),
        ("random_multinomial", [np.zeros((9, 1)), 20]),
    ],
)
def test_calls_differ_and_follow_the_seed(op, inputs):
    def draw():
        return nd.run(op, *map(np.array, inputs)).numpy()

    nd.run("set_seed", ints=[7])
    first, second = draw(), draw()
    nd.run("set_seed", ints=[7])
    assert (first != second).any()
    np.testing.assert_array_equal(draw(), first)
