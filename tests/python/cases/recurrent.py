"""Recurrent layers other than LSTMs."""

import numpy as np

from abi import FLOATS
from named import DY, Case, Dy, Gradient, Refusal
from references.layers import CLOSE, EXAMPLES, FEATURES, STEPS, UNITS, scan, unit, wide

X, H = unit(STEPS, EXAMPLES, FEATURES), unit(EXAMPLES, UNITS)


def sigmoid(x):
    """Takes complex numbers too."""
    return 1 / (1 + np.exp(-x))


def gru(x, h, wx, wh, bias):
    def step(x, h):
        (xr, xu, xc), (hr, hu, hc) = np.split(x @ wx + bias, 3), np.split(h @ wh, 3)
        update = sigmoid(xu + hu)
        return [update * h + (1 - update) * np.tanh(xc + sigmoid(xr + hr) * hc)]

    return scan(step, x, [h])[0]


def gru_cell(x, h, gating, proposing, gate_bias, bias):
    r, u = np.hsplit(sigmoid(np.hstack([x, h]) @ gating + gate_bias), 2)
    c = np.tanh(np.hstack([x, r * h]) @ proposing + bias)
    return [r, u, c, u * h + (1 - u) * c]


def rnn(op, first, lengths, time_major=True):
    units = [UNITS, UNITS + 1][: 1 + ("bidirectional" in op)]
    axes = (0, 1, 2) if time_major else (1, 0, 2)
    inputs = [X.transpose(axes), *(w for n in units for w in (unit(FEATURES, n), unit(n, n), unit(2 * n)))]
    inputs += [unit(EXAMPLES, n) for n in units if first] + [np.array(lengths)] * bool(lengths)

    def expect(x, *rest):
        runs = []
        for way, n in enumerate(units):
            wx, wh, bias = rest[3 * way :][:3]
            h = rest[3 * len(units) + way] if first else np.zeros((EXAMPLES, n))
            times = [range(n)[:: 1 - 2 * way] for n in lengths or [STEPS] * EXAMPLES]

            def step(x, h, wx=wx, wh=wh, bias=bias):
                return [np.tanh(x @ wx + h @ wh + sum(np.split(bias, 2)))]

            runs.append(scan(step, x.transpose(axes), [h], times))
        sequences = [records[0].transpose(axes) for records, _ in runs]
        return [*(sequences if "dynamic" in op else [np.concatenate(sequences, 2)]), *(last[0] for _, last in runs)]

    return Case(op, inputs, wide(expect), ints=[time_major], dtypes=FLOATS[:2], **CLOSE)


def sru_steps(x, gates, bias, c, factor=1):
    """Every h and c for x [time, example, feature] and its gates [3, time, example, feature]."""
    forget, reset = sigmoid(gates[1:] + bias.reshape(2, 1, 1, -1))
    memory = np.array([c := f * c + (1 - f) * z for z, f in zip(gates[0], forget, strict=True)])
    return [reset * np.tanh(memory) * factor + (1 - reset) * x, memory]


def sru_cell(x, c, w, bias):
    return [y[0] for y in sru_steps(x[None], np.array(np.hsplit(x @ w, 3))[:, None], bias, c)]


def sru(x, w, bias, c, mask=1):
    """`w` may have a matrix for each example."""
    x = x * np.expand_dims(mask, -1)
    gates = np.array(np.split((w @ x).transpose(2, 0, 1), 3, 2))
    return [y.transpose(1, 2, 0) for y in sru_steps(x.transpose(2, 0, 1), gates, bias, c)]


def turned(sequence):
    """With the second half of the features in reverse order of time."""
    ahead, behind = np.split(sequence, 2, -1)
    return np.concatenate([ahead, np.flip(behind, -3)], -1)


def sru_bi(x, w, bias, c, mask):
    """`w` may have a matrix for each step."""
    gates = np.moveaxis((x * mask @ w).reshape(*x.shape, 3), -1, 0)
    return list(map(turned, sru_steps(turned(x * mask), turned(gates), bias, c, mask)))


def sru_gradients(op, forward, inputs, last, bias_shape, of, stock=""):
    """The weights get a gradient for each of x's leading indices, which complex steps give exactly."""
    x, w, bias, c, mask = inputs
    dc, dh = unit(*c.shape, seed=5), unit(*x.shape, seed=6)

    def expect(*_):
        arguments = [x, np.broadcast_to(w, (len(x), *w.shape)), bias.reshape(bias_shape), c]

        def slope(number, index):
            moved = [array.astype(complex) for array in arguments]
            moved[number][index] += 1e-30j
            h, memory = forward(*moved, mask)
            return ((h * dh).sum() + (last(memory) * dc).sum()).imag * 1e30

        return [np.reshape([slope(k, i) for i in np.ndindex(a.shape)], a.shape) for k, a in enumerate(arguments)]

    def outputs(*inputs):
        h, memory = forward(*inputs[:4], inputs[5])
        return [h, last(memory)]

    yield Case(op, [*inputs[:4], forward(*inputs)[1], dc, dh, mask], expect, stock=stock, **CLOSE)
    yield Gradient(op, [*inputs[:4], forward(*inputs)[1], Dy(1), DY, mask], forward=outputs, of=of, stock=stock)


MISREAD = "reads its column-major gates as row-major"
GRU = [X, H, unit(FEATURES, 3 * UNITS), unit(UNITS, 3 * UNITS), unit(3 * UNITS)]
GRU_CELL = [X[0], H, unit(FEATURES + UNITS, 2 * UNITS), unit(FEATURES + UNITS, UNITS), unit(2 * UNITS), unit(UNITS)]
SRU_REST = [unit(8), unit(EXAMPLES, 4), unit(EXAMPLES, 4, seed=1)]
SRU, SRU_BI = [unit(EXAMPLES, 4, 5), unit(12, 4), *SRU_REST], [unit(5, EXAMPLES, 4), unit(4, 12), *SRU_REST]

CASES = [
    Case("gru", GRU, wide(gru), dtypes=FLOATS, **CLOSE),
    Gradient("gru_bp", [*GRU, DY], stock="is not the gradient"),
    Case("gruCell", GRU_CELL, wide(gru_cell), dtypes=FLOATS, **CLOSE),
    Gradient("gruCell_bp", [*GRU_CELL, *map(Dy, range(4))], stock="is not the gradient"),
    rnn("static_rnn", False, None),
    rnn("static_rnn", True, [3, 0, 4]),
    rnn("dynamic_rnn", False, [1, 2, 4], time_major=False),
    rnn("dynamic_rnn", True, None),
    rnn("static_bidirectional_rnn", True, [3, 0, 4]),
    rnn("static_bidirectional_rnn", False, None),
    rnn("dynamic_bidirectional_rnn", False, [1, 2, 4], time_major=False),
    rnn("dynamic_bidirectional_rnn", True, None),
    Case("sruCell", [SRU_BI[0][0], SRU[3], SRU_BI[1], SRU[2]], wide(sru_cell), dtypes=FLOATS, **CLOSE),
    Case("sru", SRU, wide(sru), dtypes=FLOATS, **CLOSE),
    Case("sru", SRU[:4], wide(sru), **CLOSE),
    Case("sru_bi", SRU_BI, wide(sru_bi), dtypes=FLOATS, stock=MISREAD, **CLOSE),
    *sru_gradients("sru_bp", sru, SRU, lambda c: c[..., -1], (1, 8), [0, None, None, 3]),
    *sru_gradients("sru_bi_bp", sru_bi, SRU_BI, lambda c: turned(c)[-1], (8,), [0, None, 2, 3], MISREAD),
    Refusal("gru", [*GRU[:3], GRU[2], GRU[4]], r"Wh must have shape \[2, 6\]"),
    Refusal("gru_bp", [*GRU, X], "dy must have shape"),
    Refusal("gruCell", [X, *GRU_CELL[1:]], "x must have rank 2"),
    Refusal("static_rnn", [*rnn("static_rnn", False, None).inputs, np.array([1, -1, 2])], "length -1"),
    Refusal("sru", SRU[:3], "input 3 is missing"),
    Refusal("sru_bi", [X, *SRU_BI[1:]], "5 features cannot be halved"),
]
