import numpy as np
from scipy.special import expit

from abi import FLOATS
from named import DY, Call, Case, Dy, Gradient, Refusal
from references.layers import CLOSE, EXAMPLES, FEATURES, STEPS, UNITS, scan, unit, wide

# By number: the function of x and its constants, and constants to try.
ACTIVATIONS = [
    (np.tanh, []),
    (lambda x: np.maximum(x, 0), []),
    (expit, []),
    (lambda x, a, b: a * x + b, [0.5, 0.25]),
    (lambda x, a: np.where(x < 0, a * x, x), [0.25]),
    (lambda x, a: np.where(x > a, x, 0), [0.125]),
    (lambda x, a, b: a * np.tanh(b * x), [1.5, 0.75]),
    (lambda x: np.clip(0.2 * x + 0.5, 0, 1), []),
    (lambda x, a: np.where(x < 0, a * np.expm1(x), x), [0.5]),
    (lambda x: x / (1 + np.abs(x)), []),
    (lambda x: np.logaddexp(0, x), []),
]
USUAL = (2, 0, 0)
FORWARD, BACKWARD, ADDED, JOINED, STACKED = range(5)
LAYOUTS = [(0, 1, 2), (1, 0, 2), (1, 2, 0), (0, 1, 2)]


def cell(wx, wr, bias, peepholes, clip, activations=USUAL, after=lambda h: h):
    gate, candidate, out = (lambda x, k=k: ACTIVATIONS[k][0](x, *ACTIVATIONS[k][1]) for k in activations)
    pi, pf, po = np.split(peepholes, 3)

    def step(x, h, c):
        zi, zf, zg, zo = np.split(x @ wx + h @ wr + bias, 4)
        i, f, g = gate(zi + c * pi), gate(zf + c * pf), candidate(zg)
        c = np.clip(f * c + i * g, -(clip or np.inf), clip or np.inf)
        o = gate(zo + c * po)
        return after(o * out(c)), c, i, f, g, o

    return step


def layer(layout, direction, given, wanted, activations=USUAL, clip=0.0, steps=STEPS, **options):
    """`given` and `wanted` spell the boolean arguments."""
    given, wanted, count = [flag == "1" for flag in given], [flag == "1" for flag in wanted], 1 + (direction >= ADDED)
    both, state = (2,) * (count - 1), (EXAMPLES, UNITS)
    optional = [
        unit(*both, 4 * UNITS),
        np.array([steps * 3 // 4, 0, steps]),
        unit(*both, *state),
        unit(*both, *state, seed=1),
    ]
    optional.append(unit(*both, 3 * UNITS))
    inputs = [unit(steps, EXAMPLES, FEATURES).transpose(LAYOUTS[layout])]
    inputs += [unit(*both, FEATURES, 4 * UNITS), unit(*both, UNITS, 4 * UNITS)]
    inputs += [x for x, flag in zip(optional, given, strict=True) if flag]

    def expect(x, wx, wr, *rest):
        rest, runs = iter(rest), []
        bias, lengths, h, c, peepholes = (
            next(rest) if flag else 0 * x for x, flag in zip(optional, given, strict=True)
        )
        for way in range(count):
            own = [array[way] if both else array for array in (wx, wr, bias, peepholes, h, c)]
            times = [range(n) for n in (lengths if given[1] else [steps] * EXAMPLES)]
            times = [[steps - 1 - t for t in ts] if direction == BACKWARD else ts[:: 1 - 2 * way] for ts in times]
            records, last = scan(
                cell(*own[:4], clip, activations), x.transpose(np.argsort(LAYOUTS[layout])), own[4:], times
            )
            runs.append([records[0], *(part * [[len(ts) > 0] for ts in times] for part in last)])
        sequences, *last = (np.array(parts) for parts in zip(*runs, strict=True))
        sequence = (np.concatenate(sequences, 2) if direction == JOINED else sequences.sum(0)).transpose(
            LAYOUTS[layout]
        )
        results = [sequences.swapaxes(0, 1) if direction == STACKED else sequence, *(s if both else s[0] for s in last)]
        return [y for y, flag in zip(results, wanted, strict=True) if flag]

    floats = [clip, *(constant for k in activations for constant in ACTIVATIONS[k][1])]
    arguments = {"ints": [layout, direction, *activations], "floats": floats, "bools": given + wanted}
    of = [None if x.dtype.kind == "i" else k for k, x in enumerate(inputs)]
    yield Case("lstmLayer", inputs, wide(expect), **arguments | CLOSE | options)
    yield Gradient("lstmLayer_bp", [*inputs, *map(Dy, range(sum(wanted)))], of=of, **arguments)


def single(*batch):
    inputs = [unit(*batch, FEATURES), unit(FEATURES, 4 * UNITS), unit(UNITS, 4 * UNITS), unit(4 * UNITS)]
    inputs += [unit(*batch, UNITS), unit(*batch, UNITS, seed=1), unit(3 * UNITS)]
    arguments = {"ints": USUAL, "floats": [0.5], "bools": [True, True]}

    def expect(x, wx, wr, bias, h, c, peepholes):
        _, last = scan(cell(wx, wr, bias, peepholes, 0.5), np.atleast_2d(x)[None], np.atleast_2d(h, c))
        return [part.reshape(h.shape) for part in last]

    yield Case("lstmLayerCell", inputs, wide(expect), **arguments | CLOSE)
    yield Gradient("lstmLayerCellBp", [*inputs, DY], forward="lstmLayerCell", **arguments)


def projected(op, time, peeping, projecting):
    width = UNITS + projecting
    inputs = [unit(*time, EXAMPLES, FEATURES), unit(EXAMPLES, width), unit(EXAMPLES, UNITS, seed=1)]
    inputs += [unit(FEATURES, 4 * UNITS), unit(width, 4 * UNITS), unit(3 * UNITS), unit(UNITS, width), unit(4 * UNITS)]

    def expect(x, h, c, wx, wh, peepholes, projection, bias):
        def after(h):
            return np.clip(h @ projection, -0.125, 0.125) if projecting else h

        step = cell(wx, wh, bias + np.repeat([0, 1.5, 0, 0], UNITS), peepholes * peeping, 0.5, after=after)
        return [y if time else y[0] for y in scan(step, x if time else x[None], [h, c])[0][:2]]

    return Case(op, inputs, wide(expect), ints=[peeping, projecting], floats=[0.5, 0.125, 1.5], dtypes=FLOATS, **CLOSE)


def block(layout, peeping, x_first=False):
    """A single step if `layout` is None."""
    axes = [(0, 1, 2), (1, 2, 0), (1, 0, 2)][layout or 0]
    x = unit(EXAMPLES, FEATURES) if layout is None else unit(STEPS, EXAMPLES, FEATURES).transpose(axes)
    rest = [unit(EXAMPLES, UNITS), unit(EXAMPLES, UNITS, seed=1), unit(FEATURES + UNITS, 4 * UNITS)]
    rest += [*(unit(UNITS, seed=k) for k in range(3)), unit(4 * UNITS)]
    inputs = [x] if layout is None else [np.array(STEPS), x][:: 1 - 2 * x_first]

    def expect(*inputs):
        x, (c, h, w, pi, pf, po, bias) = max(inputs[:-7], key=np.ndim), inputs[-7:]
        order = np.arange(4 * UNITS).reshape(4, -1)[[0, 2, 1, 3]].ravel()
        bias, peepholes = bias[order] + np.repeat([0, 1.5, 0, 0], UNITS), np.hstack([pi, pf, po]) * peeping
        step = cell(*np.split(w[:, order], [FEATURES]), bias, peepholes, 0.5)
        (h, c, i, f, g, o), _ = scan(step, x[None] if layout is None else x.transpose(np.argsort(axes)), [h, c])
        return [y[0] if layout is None else y.transpose(axes) for y in (i, c, f, o, g, np.tanh(c), h)]

    op, ints = ("lstmBlockCell", [peeping]) if layout is None else ("lstmBlock", [peeping, layout])
    return Case(op, inputs + rest, wide(expect), ints=ints, floats=[1.5, 0.5], dtypes=FLOATS[:2], **CLOSE)


PLAIN = [unit(STEPS, EXAMPLES, FEATURES), unit(FEATURES, 4 * UNITS), unit(UNITS, 4 * UNITS)]
SEQUENCE = {"ints": [0, FORWARD, *USUAL], "floats": [0], "bools": [False] * 5 + [True, False, False]}
WITH_LENGTHS = SEQUENCE | {"bools": [False, True, *SEQUENCE["bools"][2:]]}

CASES = [
    *layer(0, FORWARD, "00000", "100", dtypes=FLOATS),
    *layer(1, FORWARD, "11111", "111", clip=0.375),
    *layer(2, BACKWARD, "10110", "011"),
    *layer(0, BACKWARD, "01101", "101"),
    *layer(1, ADDED, "11011", "110"),
    *layer(2, JOINED, "10111", "111"),
    *layer(3, STACKED, "11100", "111"),
    *(case for k in (1, 4, 7, 8) for case in layer(0, FORWARD, "10111", "101", (k, k + 1, k + 2))),
    *single(EXAMPLES),
    *single(),
    projected("lstmCell", [], 1, 1),
    projected("lstmCell", [], 0, 0),
    projected("lstm", [STEPS], 1, 1),
    block(None, 1),
    *(block(layout, layout % 2) for layout in range(3)),
    block(0, 1, x_first=True),
    Case("lstmLayer", [PLAIN[0][:0], *PLAIN[1:]], lambda *_: np.zeros((0, EXAMPLES, UNITS)), **SEQUENCE),
    Gradient(
        "lstmLayer_bp",
        [*PLAIN, DY],
        forward=lambda *inputs: [np.asarray(Call("lstmLayer", inputs, **SEQUENCE).results()[0].sum())],
        **SEQUENCE,
    ),
    Refusal("lstmLayer", [*PLAIN, np.array([1, 5, 2])], "length 5", **WITH_LENGTHS),
    Refusal("lstmLayer", PLAIN, "input 3 is missing", **WITH_LENGTHS),
    Refusal("lstmLayer", [*PLAIN[:2], PLAIN[1]], r"Wr must have shape \[2, 8\]", **SEQUENCE),
    Refusal("lstmLayer", PLAIN, "activation 11", **SEQUENCE | {"ints": [0, 0, 11, 0, 0]}),
    Refusal("lstmLayer", PLAIN, "direction 5", **SEQUENCE | {"ints": [0, 5, *USUAL]}),
    Refusal("lstmLayer", PLAIN, "asks for an output", **SEQUENCE | {"bools": []}),
    Refusal("lstmLayer_bp", [*PLAIN, PLAIN[0]], "gradient must have shape", **SEQUENCE),
]
