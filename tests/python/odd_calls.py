"""Sends every op seeded calls that make little sense: `odd_calls.py SEED CALLS_PER_OP`.

A call may succeed or be refused. It may not crash, hang, panic, write outside its outputs, or write and then fail.
"""

import copy
import dataclasses
import faulthandler
import random
import resource
import sys

import numpy as np

import nativeops
import numbered
from abi import ALL, ALL_AXES, FLOATS, NativeError, Nothing, Operand, c
from cases import CASES
from layouts import LAYOUTS, arranged, as_dtype, assert_only_view_written, garbage
from named import Call, Gradient
from nativeops._array import created

INTS = [0, 0, 1, 1, 2, 3, -1, -2, 4, 33, 99, 102, ALL_AXES, -(2**31), 2**40, 2**62, 2**63 - 1, -(2**63)]
REALS = [0.0, 1.0, 0.5, -1.0, 2.0, 3.0, 9.0, 1e-300, 1e300, -1e300, np.inf, -np.inf, np.nan]
DTYPES = [*ALL, *FLOATS[:2] * 4, np.dtype("c8"), np.dtype("c16")]
# Larger outputs are refused for want of memory, instead of taking time.
MEMORY = 1 << 30
SECONDS_PER_OP = 120


class Mistakes(random.Random):
    def some(self, values, most):
        return self.choices(values, k=self.randint(0, most))

    def shape(self):
        usual = tuple(self.some([0, 1, 1, 2, 2, 3, 3, 4], 4))
        return self.choice([usual] * 20 + [(1,) * 31 + (2,), (0, 2**40), (2**20, 0, 2**20)])

    def layout(self, shape):
        return self.choice(LAYOUTS) if len(shape) < 6 else "c"

    def array(self, shape, dtype):
        if self.random() < 0.04 and dtype in ALL:
            return Nothing(dtype)
        if 0 in shape:
            return np.empty(shape, dtype)
        pool = self.choice([INTS[:8], INTS[:8], INTS, REALS])
        values = as_dtype(np.reshape(self.choices(pool, k=int(np.prod(shape))), shape), dtype)
        return arranged(values, self.layout(shape))

    def inputs(self, count):
        """Arrays that mostly agree, so that calls get past the first check."""
        shape, dtype = self.shape(), self.choice(DTYPES)
        shapes, dtypes = [shape] * 4 + [self.shape(), ()], [dtype] * 4 + [self.choice(DTYPES)]
        return [self.array(self.choice(shapes), self.choice(dtypes)) for _ in range(count)]

    def spoiled(self, values, fresh):
        """`values`, perhaps with one changed, dropped or added."""
        values = list(values)
        if self.random() < 0.4:
            at = self.randint(0, len(values))
            values[at : at + self.randint(0, 1)] = self.choice([[], [fresh], [fresh]])
        return values

    def call(self, op, models):
        """A call that is one of `models` gone wrong, or else wholly made up."""
        if not models or self.random() < 0.3:
            inputs = self.inputs(self.choice([0, 1, 1, 1, 2, 2, 2, 3]))
            floats = self.choices(REALS, k=self.choice([0, 1, 4, 4]))
            models = [Call(op, inputs, ints=self.some(INTS, 2), floats=floats)]
        model = self.choice(models)
        # Copies, since a call may write into its inputs, which other cases share.
        inputs = [
            copy.copy(x) if self.random() < 0.8 else self.array(getattr(x, "shape", ()), x.dtype) for x in model.inputs
        ]
        return Call(
            op,
            self.spoiled(inputs, *self.inputs(1)),
            ints=self.spoiled(model.ints, self.choice(INTS)),
            floats=self.spoiled(model.floats, self.choice(REALS)),
            bools=self.spoiled(model.bools, self.random() < 0.5),
            dargs=self.spoiled(model.dargs, self.choice(DTYPES)),
        )


def contents(arrays):
    return [array.tobytes() for array in arrays if isinstance(array, np.ndarray)]


def attempt(work, outputs, what):
    """What `work` returns, or None if it is refused."""
    before = contents(outputs)
    try:
        return work()
    except (nativeops.Error, NativeError) as error:
        assert "internal error" not in str(error), f"{error}\n{what}"
        assert contents(outputs) == before, f"an output changed, though {error}\n{what}"
        return None


def handle(array):
    if not isinstance(array, Nothing):
        return array
    return created(c.nd_from_buffer, None, Operand(array).info)


def by_name(mistakes, call):
    inputs = [np.array(["a", "bc"]) if mistakes.random() < 0.02 else handle(array) for array in call.inputs]

    def run(outputs):
        arguments = {"ints": call.ints, "floats": call.floats, "bools": call.bools, "dtypes": call.dargs}
        return attempt(lambda: nativeops.run_all(call.op, *inputs, out=outputs, **arguments), outputs or [], call)

    shapes = [result.shape for result in run(None) or []] or [mistakes.shape()]
    if all(np.prod([max(size, 1) for size in shape], dtype=float) < 1e4 for shape in shapes):
        outputs = [garbage(shape, mistakes.choice(DTYPES), mistakes.layout(shape)) for shape in shapes]
        run(outputs)
        for output in outputs:
            assert_only_view_written(output)
    for array in inputs:
        if isinstance(array, np.ndarray) and array.dtype.kind != "U":
            run([mistakes.choice([array, array.T, np.flip(array)[...]])])


def by_number(mistakes, family, number):
    x, y, z = (array if array.dtype in ALL else Nothing() for array in mistakes.inputs(3))
    axes = mistakes.some(INTS[:8] * 3 + [ALL_AXES, 33], 2)
    if family.startswith(("reduce", "index", "summary")) and not isinstance(x, Nothing):
        kept = [size for axis, size in enumerate(x.shape) if axes and axis not in axes and axis - x.ndim not in axes]
        z = mistakes.choice([z, np.zeros(kept[:2] and [min(size, 9) for size in kept], z.dtype)])
    if family.endswith(("bool", "long")) or family == "index_reduce":
        z = mistakes.array(getattr(z, "shape", ()), np.dtype(bool if family.endswith("bool") else "i8"))
    z = mistakes.choice([z] * 5 + [x, y])
    params, along = mistakes.choice([None, *[mistakes.choices(REALS, k=4)] * 3]), mistakes.choice([None, axes])
    generator = c.createRandomGenerator(1, 2)
    entries = {
        "transform": lambda: numbered.transform(family, number, x, z, params),
        "pairwise": lambda: numbered.pairwise(family, number, x, y, z, params),
        "scalar": lambda: numbered.scalar(family, number, x, y, z, params, along),
        "broadcast": lambda: numbered.broadcast(family, number, x, y, z, axes, params),
        "reduce3": lambda: numbered.reduce3(number, x, y, z, along, params, mistakes.random() < 0.5),
        "random": lambda: numbered.random(number, generator, [x, y][: mistakes.randint(0, 2)], z, params),
    }
    work = entries.get(family.split("_")[0], lambda: numbered.reduce(family, number, x, z, along, params))
    attempt(work, [z], (family, number, x, y, z, axes, params))
    c.deleteRandomGenerator(generator)


def runnable(case):
    return dataclasses.replace(case, inputs=case.prepared()[2]) if isinstance(case, Gradient) else case


def main(seed, count):
    np.seterr(all="ignore")
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    for op in [*nativeops.op_names(), *numbered.registered()]:
        print(op, flush=True)
        faulthandler.dump_traceback_later(SECONDS_PER_OP, exit=True)
        mistakes, models = Mistakes(f"{seed} {op}"), [copy.deepcopy(runnable(case)) for case in CASES if case.op == op]
        for _ in range(count * (10 if models else 1)):
            if isinstance(op, str):
                by_name(mistakes, mistakes.call(op, models))
            else:
                by_number(mistakes, *op)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
