"""Calls a named op as ND4J's Java does, and the types of the case table in `cases/`."""

import dataclasses
import functools
import re
from collections.abc import Callable, Sequence

import numpy as np

from abi import ALL, CODE, NativeError, Nothing, Operand, addresses, c, described, raw, shape_info, words_at
from layouts import sample

SEED = 12345


@dataclasses.dataclass
class Call:
    op: str
    inputs: Sequence = ()
    _: dataclasses.KW_ONLY
    ints: Sequence[int] = ()
    floats: Sequence[float] = ()
    bools: Sequence[bool] = ()
    dargs: Sequence = ()
    # Why stock's answer differs on purpose, and in which of a case's dtypes. docs/differences.md must name the op,
    # and stock_differences.tsv say what stock does.
    stock: str = ""
    stock_dtypes: Sequence = ALL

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

    def execute(self, inputs, outputs, seed=SEED):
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

    def results(self, inputs=None):
        """Runs the op on `inputs`, by default its own, into new arrays."""
        inputs = self.inputs if inputs is None else inputs
        shapes = self.shapes(inputs)
        outputs = [Nothing(dtype) if shape is None else np.empty(shape, dtype) for dtype, shape, _ in shapes]
        self.execute(inputs, outputs)
        return outputs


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


@dataclasses.dataclass(frozen=True)
class Dy:
    """Stands among a `Gradient`'s inputs for the gradient that comes in for this output of the forward op."""

    output: int = 0


DY = Dy()


@dataclasses.dataclass
class Gradient(Call):
    """A call of a `_bp` or `_grad` op in float64, checked against finite differences, in every layout and in float32.

    The inputs that are not a `Dy` are the forward op's. Without any `Dy`, the sum of its output 0 is differentiated.
    """

    _: dataclasses.KW_ONLY
    # The forward op, which gets the same arguments; by default the name without its suffix. Or a function of the
    # forward inputs that gives a list of outputs, such as `lambda *inputs: Call("op", inputs, ints=[1]).results()`.
    forward: str | Callable | None = None
    # For each output, the number of the forward input that it is the gradient of, or None to leave it unchecked.
    # By default output k belongs to input k.
    of: Sequence[int | None] | None = None
    # Relative to the largest element of each gradient, or to 1.
    tolerance: float = 1e-6
    # Whether the op takes the shape of input 0 in place of its values.
    takes_shape: bool = False

    def run_forward(self, inputs):
        if callable(self.forward):
            return self.forward(*inputs)
        return dataclasses.replace(self, op=self.forward or re.sub("_(bp|grad)$", "", self.op)).results(inputs)

    def prepared(self):
        """The forward inputs, the gradient that comes in for each forward output that has one, and this op's inputs."""
        forward = [x for x in self.inputs if not isinstance(x, Dy)]
        outputs = self.run_forward(forward)
        numbers = [x.output for x in self.inputs if isinstance(x, Dy)]
        incoming = {k: sample(*outputs[k].shape, low=-1, high=1, seed=100 + k) for k in numbers}
        inputs = [incoming[x.output] if isinstance(x, Dy) else x for x in self.inputs]
        if self.takes_shape:
            inputs[0] = np.array(inputs[0].shape, "i4")
        return forward, incoming or {0: 1.0}, inputs


@functools.cache
def catalogue():
    """{name: (hash, inputs, outputs, inplace, tArgs, iArgs)}."""
    records = [record.split(":")[:-1] for record in c.getAllCustomOps().decode().split(";")[:-1]]
    return {name: tuple(map(int, numbers)) for name, *numbers in records}


def hash_of(op):
    return catalogue()[op][0]
