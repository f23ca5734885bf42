"""Calls a named op as ND4J's Java does, and the types of the case table in `cases/`."""

import dataclasses
import functools
from collections.abc import Callable, Sequence

import numpy as np

from abi import CODE, NativeError, Nothing, Operand, addresses, c, described, raw, shape_info, words_at


@dataclasses.dataclass
class Call:
    op: str
    inputs: Sequence = ()
    _: dataclasses.KW_ONLY
    ints: Sequence[int] = ()
    floats: Sequence[float] = ()
    bools: Sequence[bool] = ()
    dargs: Sequence = ()

    def _arguments(self):
        codes = [CODE[np.dtype(dtype)] for dtype in self.dargs]
        lists = zip((self.floats, self.ints, self.bools, codes), ("f8", "i8", "?", "i4"), strict=True)
        return [(np.array(values, dtype), len(values)) for values, dtype in lists]

    def shapes(self, inputs):
        """(dtype, shape, order) of each output, from `calculateOutputShapes2`."""
        infos = [shape_info(array) for array in inputs]
        # Java leaves the slot of an empty array unwritten; 8 is an address that cannot be read.
        data = np.array([8 if isinstance(a, Nothing) or not a.size else a.ctypes.data for a in inputs], np.uintp)
        arguments = [part for pair in self._arguments() for part in pair]
        shapes = c.calculateOutputShapes2(None, hash_of(self.op), data, addresses(infos), len(inputs), *arguments)
        found = [described(words_at(c.getShape(shapes, i))) for i in range(c.getShapeListSize(shapes))]
        c.deleteShapeList(shapes)
        return found

    def execute(self, inputs, outputs, seed=12345):
        """Runs the op on a new context."""
        context = c.createGraphContext(1)
        try:
            c.setRandomGeneratorStates(c.getGraphContextRandomGenerator(context), seed, seed ^ -0x21524111)
            for setter, arrays in [(c.setGraphContextInputBuffer, inputs), (c.setGraphContextOutputBuffer, outputs)]:
                for index, array in enumerate(arrays):
                    setter(context, index, *Operand(array))
            for kind, arguments in zip("TIBD", self._arguments(), strict=True):
                getattr(c, f"setGraphContext{kind}Arguments")(context, *arguments)
            if raw.execCustomOp2(None, hash_of(self.op), context):
                raise NativeError(raw.lastErrorMessage().decode())
        finally:
            c.deleteGraphContext(context)


@dataclasses.dataclass
class Case(Call):
    """A call and its answer. The suite crosses it with dtypes, layouts, in-place outputs and thread counts."""

    # Takes the inputs and gives the output or a list of them, in the dtypes that the op must choose.
    expect: Callable = None
    _: dataclasses.KW_ONLY
    # The case runs once for each, with every float64 input converted to it. Other inputs stay as they are.
    dtypes: Sequence = (np.dtype("f8"),)
    # See `assert_matches`.
    ulps: float = 0
    scale: float = 0.0
    # The order that the shape function must give for row-major inputs.
    order: str | None = None


@dataclasses.dataclass
class Refusal(Call):
    """A bad call, and a pattern that its error must contain besides the op's name."""

    pattern: str = ""


@functools.cache
def catalogue():
    """{name: (hash, inputs, outputs, inplace, tArgs, iArgs)}."""
    records = [record.split(":")[:-1] for record in c.getAllCustomOps().decode().split(";")[:-1]]
    return {name: tuple(map(int, numbers)) for name, *numbers in records}


def hash_of(op):
    return catalogue()[op][0]
