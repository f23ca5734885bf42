import numpy as np

from abi import FLOATS
from layouts import computed_in, sample
from named import Case, Refusal

RATE, BETA1, BETA2, EPSILON, STEP = 0.125, 0.75, 0.875, 2.0**-10, 3
ADAM = [RATE, BETA1, BETA2, EPSILON]
BIAS1, BIAS2 = 1 - BETA1 ** (STEP + 1), 1 - BETA2 ** (STEP + 1)
CORRECTED = RATE * BIAS2**0.5 / BIAS1


def mix(old, new, decay):
    return decay * old + (1 - decay) * new


def nesterov(g, w):
    moved = BETA1 * w - RATE * g
    return BETA1 * w - (1 + BETA1) * moved, moved


def ada_grad(g, h):
    return RATE * g / (np.sqrt(h + g**2) + EPSILON), h + g**2


def rms_prop(g, h):
    h = mix(h, g**2, BETA1)
    return RATE * g / (np.sqrt(h) + EPSILON), h


def ada_delta(g, h, x):
    h = mix(h, g**2, BETA1)
    u = g * np.sqrt((x + EPSILON) / (h + EPSILON))
    return u, h, mix(x, u**2, BETA1)


def adam(g, v, m):
    v, m = mix(v, g**2, BETA2), mix(m, g, BETA1)
    return CORRECTED * m / (np.sqrt(v) + EPSILON), v, m


def adabelief(g, v, m):
    m = mix(m, g, BETA1)
    v = mix(v, (g - m) ** 2, BETA2) + EPSILON
    return CORRECTED * m / (np.sqrt(v) + EPSILON), v, m


def ams_grad(g, v, m, h):
    _, v, m = adam(g, v, m)
    return CORRECTED * m / (np.sqrt(np.maximum(h, v)) + EPSILON), v, m, np.maximum(h, v)


def nadam(g, v, m):
    _, v, m = adam(g, v, m)
    return RATE * mix(m, g, BETA1) / (BIAS1 * (np.sqrt(v) + EPSILON)), v, m


def ada_max(g, v, m):
    v, m = np.maximum(BETA2 * v, np.abs(g)), mix(m, g, BETA1)
    return RATE / BIAS1 * m / v, v, m


def case(op, rule, states, floats, shape=(5, 7), as_inputs=False):
    arrays = [sample(*shape), *(sample(*shape, low=0.1, seed=k + 1) for k in range(states))]

    def expect(*inputs):
        return [values.astype(inputs[0].dtype) for values in rule(*map(computed_in, inputs[: states + 1]))]

    constants = {"inputs": [*arrays, *map(np.array, floats)]} if as_inputs else {"inputs": arrays, "floats": floats}
    return Case(op, expect=expect, ints=[STEP], dtypes=FLOATS, ulps=8, scale=1, **constants)


STATE = sample(2, 3, low=0.1)

CASES = [
    case("sgd_updater", lambda g: [RATE * g], 0, [RATE]),
    case("nesterovs_updater", nesterov, 1, [RATE, BETA1]),
    case("ada_grad_updater", ada_grad, 1, [RATE, EPSILON]),
    case("rms_prop_updater", rms_prop, 1, [RATE, BETA1, EPSILON]),
    case("ada_delta_updater", ada_delta, 2, [BETA1, EPSILON]),
    case("adabelief_updater", adabelief, 2, ADAM),
    case("ams_grad_updater", ams_grad, 3, ADAM),
    case("nadam_updater", nadam, 2, ADAM),
    case("ada_max_updater", ada_max, 2, ADAM),
    case("adam_updater", adam, 2, ADAM),
    case("adam_updater", adam, 2, ADAM, shape=(3001,)),
    case("adam_updater", adam, 2, ADAM, as_inputs=True),
    case("adam_updater", adam, 2, ADAM, shape=(0, 2)),
    Refusal("adam_updater", [STATE, STATE, STATE], "4 constants.*not 3", floats=ADAM[:3]),
    Refusal("adam_updater", [STATE, STATE, STATE.T], r"input 2 float64 \[3, 2\]", floats=ADAM),
    Refusal("sgd_updater", [np.arange(3)], "floating, not int64", floats=[RATE]),
    Case("apply_sgd", [sample(2, 3), STATE], lambda x, g: x - RATE * g, floats=[RATE], ulps=2, scale=1),
]
