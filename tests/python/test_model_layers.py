"""The kernels of planned models over many shapes, and the spellings that lead to them."""

import numpy as np
import pytest

from abi import threads
from onnx_models import Builder, compared, saved

import nativeops as nd  # isort: skip


def normalised(g, x, channels):
    return g.BatchNormalization(x, *(g.normal(channels) for _ in range(3)), 1 + g.normal(channels) ** 2)


def activated(g, x):
    return g.choice(lambda x: x, g.Relu, g.HardSwish, g.Tanh, lambda x: g.Clip(x, 0.0, 6.0), g.LeakyRelu)(x)


def convolutions(seed):
    g = Builder(seed)
    axes, channels = g.choice(1, 2, 2, 2, 3), g.choice(1, 3, 8, 24, 32, 48, 80)
    sizes = [g.choice(1, 5, 7, 14, 19) if axes < 3 else g.choice(3, 6) for _ in range(axes)]
    x = g.input(g.normal(g.choice(1, 2, 3), channels, *sizes))
    for _ in range(3):
        filters = g.choice(channels, channels, 5, 32, 64, 72)
        groups = g.choice(1, 1, 1, int(np.gcd(channels, filters)), int(np.gcd(np.gcd(channels, filters), 2)))
        side, stride, dilation = g.choice(1, 3, 3, 3, 5), g.choice(1, 1, 1, 2), g.choice(1, 1, 1, 2)
        w = g.normal(filters, channels // groups, *[side] * axes, scale=(channels / groups * side**axes) ** -0.5)
        pads = [side // 2 * dilation] * (2 * axes)
        options = {"group": groups, "strides": [stride] * axes, "dilations": [dilation] * axes, "pads": pads}
        y = g.Conv(x, w, *g.choice([], [g.normal(filters)]), **options)
        y = normalised(g, y, filters) if g.choice(True, False) else y
        x, channels = activated(g, g.Add(y, x) if (filters, stride) == (channels, 1) else y), filters
    window = {"kernel_shape": [3] * axes, "pads": [1] * (2 * axes), "strides": [g.choice(1, 2)] * axes}
    return g, [x, g.MaxPool(x, **window), g.AveragePool(x, count_include_pad=g.choice(0, 1), **window)]


@pytest.mark.parametrize("seed", range(150))
def test_convolutions_and_pooling(seed, tmp_path):
    g, outputs = convolutions(seed)
    g.check(tmp_path, *outputs)


@pytest.mark.parametrize(("side", "batch"), [(7, 8), (14, 1), (28, 1), (30, 3), (57, 1)])
@pytest.mark.parametrize("stray", [1.0, np.nan, np.inf])
def test_winograd_keeps_what_is_not_finite_to_its_own_windows(side, batch, stray, tmp_path):
    g = Builder()
    x = g.normal(batch, 96, side, side)
    x[0, 3, 2, 5] = stray
    y = g.Conv(g.input(x), g.normal(128, 96, 3, 3, scale=0.03), g.normal(128), pads=[1] * 4)
    assert "winograd" in g.check(tmp_path, y)


@pytest.mark.parametrize("rows", [1, 2, 5, 7, 8, 13, 49, 200, 401])
@pytest.mark.parametrize(("depth", "width"), [(1, 1), (3, 70), (257, 16), (700, 129), (64, 1000)])
def test_dense_layers_take_their_epilogues(rows, depth, width, tmp_path):
    g = Builder(rows)
    x, residual = g.input(g.normal(rows, depth)), g.input(g.normal(rows, width))
    y = g.Gemm(x, g.normal(width, depth), g.normal(width), transB=1, alpha=0.5)
    assert g.check(tmp_path, g.Relu(g.Add(y, residual))) == ["product+residual+clamp"]


GELUS = {
    "erf": lambda g, x: g.Mul(g.Mul(x, g.Add(g.Erf(g.Div(x, 2**0.5)), 1.0)), 0.5),
    "tanh": lambda g, x: g.Mul(
        g.Mul(x, 0.5), g.Add(g.Tanh(g.Mul(g.Add(x, g.Mul(g.Pow(x, 3.0), 0.044715)), (2 / np.pi) ** 0.5)), 1.0)
    ),
    "operator": lambda g, x: g.Gelu(x),
    "silu": lambda g, x: g.Mul(g.Sigmoid(x), x),
}


def spelled_norm(g, x, width):
    centred = g.Sub(x, g.ReduceMean(x, [-1]))
    scaled = g.Div(centred, g.Sqrt(g.Add(g.ReduceMean(g.Pow(centred, 2.0), [-1]), 1e-5)))
    return g.Add(g.Mul(scaled, g.normal(width)), g.normal(width))


def encoder(tokens, gelu="erf", mask="added", heads=3, width=60):
    g = Builder(tokens)
    x, visible = g.input(g.normal(2, tokens, width)), g.input(g.normal(2, 1, 1, tokens) < 1)

    def dense(x, inputs, outputs):
        return g.Add(g.MatMul(x, g.normal(inputs, outputs, scale=inputs**-0.5)), g.normal(outputs))

    q, k, v = (g.Reshape(dense(x, width, width), [0, 0, heads, -1]) for _ in range(3))
    q, k, v = g.Transpose(q, perm=[0, 2, 1, 3]), g.Transpose(k, perm=[0, 2, 3, 1]), g.Transpose(v, perm=[0, 2, 1, 3])
    scores = g.MatMul(g.Mul(q, 0.5), g.Mul(k, 0.5)) if mask == "none" else g.Div(g.MatMul(q, k), 4.0)
    if mask == "added":
        scores = g.Add(scores, g.Mul(g.Sub(1.0, g.Cast(visible, to=1)), -1e4))
    elif mask == "causal":
        scores = g.Where(np.tri(tokens, dtype=bool), scores, -np.inf)
    mixed = g.Reshape(g.Transpose(g.MatMul(g.Softmax(scores), v), perm=[0, 2, 1, 3]), g.Shape(x))
    x = spelled_norm(g, g.Add(dense(mixed, width, width), x), width)
    return g, [g.Add(x, dense(GELUS[gelu](g, dense(x, width, 100)), 100, width))]


@pytest.mark.parametrize("tokens", [2, 15, 16, 49, 130])
@pytest.mark.parametrize(("gelu", "mask"), list(zip(GELUS, ["added", "causal", "none", "added"], strict=True)))
def test_an_encoder_is_a_few_steps(tokens, gelu, mask, tmp_path):
    g, outputs = encoder(tokens, gelu, mask)
    steps = [step for step in g.check(tmp_path, *outputs) if step not in ("cast", "chain")]
    after = ["attention", "product+residual", "layer_norm", "product+function", "product+residual"]
    assert steps == ["product"] * 3 + after


def recurrent(direction, batch, units):
    g, sides = Builder(units), 1 + (direction == "bidirectional")
    weights = [g.normal(sides, *shape, scale=0.2) for shape in [(4 * units, 9), (4 * units, units), (8 * units,)]]
    states = [g.input(g.normal(sides, batch, units)) for _ in range(2)]
    operands = [g.input(g.normal(6, batch, 9)), *weights, "", *states, g.normal(sides, 3 * units, scale=0.2)]
    return g, g.LSTM(*operands, hidden_size=units, direction=direction, outputs=3)


@pytest.mark.parametrize("direction", ["forward", "reverse", "bidirectional"])
@pytest.mark.parametrize(("batch", "units"), [(1, 3), (2, 64), (7, 100), (50, 130)])
def test_lstm(direction, batch, units, tmp_path):
    g, outputs = recurrent(direction, batch, units)
    assert "lstm steps" in g.check(tmp_path, *outputs)


def quantised():
    """With weights of 7 bits, whose sums saturate on no processor."""
    g = Builder()
    levels, scale, zero = g.DynamicQuantizeLinear(g.input(g.normal(17, 101)), outputs=3)
    sums = g.MatMulInteger(levels, g.random.integers(-64, 64, (101, 70), "i1"), zero)
    return g, [g.Gelu(g.Add(g.Mul(g.Cast(sums, to=1), g.Mul(scale, 0.01)), g.normal(70)))]


def test_a_quantised_layer_takes_its_epilogue(tmp_path):
    g, outputs = quantised()
    assert g.check(tmp_path, *outputs) == ["byte product+function"]


@pytest.mark.parametrize("dtype", ["i1", "u1"])
@pytest.mark.parametrize(("rows", "depth", "width"), [(1, 1, 1), (5, 7, 3), (16, 384, 130), (101, 1001, 64)])
def test_quantised_layers(dtype, rows, depth, width, tmp_path):
    g = Builder(rows)
    x = g.normal(rows, depth)
    weights, zeros = (g.random.integers(0, 256, shape).astype(dtype) for shape in [(depth, width), width])
    parts, scales = g.DynamicQuantizeLinear(g.input(x), outputs=3), g.normal(width)
    sums = g.MatMulInteger(parts[0], weights, parts[2], zeros)
    fused = nd.Model(saved(g.model(g.Mul(g.Cast(sums, to=1), g.Mul(parts[1], scales))), tmp_path))
    assert "byte product" in fused.plan(g.feed)
    (y,) = fused.run(g.feed).values()
    # Without a dot product of bytes, ONNX Runtime's sums saturate.
    levels, scale, zero = map(np.asarray, compared(saved(g.model(*parts), tmp_path), [g.feed]).run(g.feed).values())
    expected = (levels.astype(int) - int(zero)) @ (weights.astype(int) - zeros)
    np.testing.assert_allclose(y, expected * (scale * scales), rtol=1e-6)
    np.testing.assert_array_equal(nd.Model(saved(g.model(sums), tmp_path)).run(g.feed)[sums], expected)
    np.testing.assert_array_equal(nd.call("integer_matmul", levels, weights, zero, zeros), expected)
    np.testing.assert_array_equal(nd.call("quantise_to_bytes", x)[0], levels)


@pytest.mark.parametrize("make", [*(lambda seed=seed: convolutions(seed) for seed in range(12)), lambda: encoder(200)])
def test_no_bit_depends_on_the_thread_count(make, tmp_path):
    g, outputs = make()
    path, results = saved(g.model(*outputs), tmp_path), []
    for count in 1, 2, 5:
        with threads(count, 1):
            results.append([np.asarray(y).tobytes() for y in nd.Model(path).run(g.feed).values()])
    assert results[0] == results[1] == results[2]
