"""What the cases of the layers of networks share."""

import numpy as np

from layouts import sample

STEPS, EXAMPLES, FEATURES, UNITS = 4, 3, 5, 2
CLOSE = {"ulps": 32, "scale": 2}


def unit(*shape, seed=0):
    return sample(*shape, low=-1, high=1, seed=seed)


def wide(reference):
    """Computes a result or a list of them in float64, and gives them in the dtype of the first floating input."""

    def expect(*inputs):
        dtype = next(x.dtype for x in inputs if x.dtype.kind != "i")
        results = reference(*(x if x.dtype.kind == "i" else x.astype(float) for x in inputs))
        return [np.asarray(y).astype(dtype) for y in (results if isinstance(results, list) else [results])]

    return expect


def scan(step, x, state, times=None):
    """Runs `step(x, *state)`, which gives the new state and more, for each example over its `times`.

    Gives each of those for [time, example], or 0 where no step is taken, and the last state.
    """
    last = [np.array(part) for part in state]
    records = [np.zeros((*x.shape[:2], len(part)), part.dtype) for part in step(x[0, 0], *(p[0] for p in state))]
    for example in range(x.shape[1]):
        for time in range(len(x)) if times is None else times[example]:
            results = step(x[time, example], *(part[example] for part in last))
            for record, result in zip(records, results, strict=True):
                record[time, example] = result
            for part, result in zip(last, results, strict=False):
                part[example] = result
    return records, last
