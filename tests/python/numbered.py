"""Calls numbered ops as ND4J's Java does."""

import functools

import numpy as np

from abi import Operand, c


@functools.cache
def registered():
    """{(family, number): name} of every numbered op."""
    lines = [line.split() for line in c.getAllOperations().decode().splitlines()]
    return {(family, int(number)): name for family, number, name in lines if family != "custom"}


def members(*families):
    return [(family, number, name) for (family, number), name in registered().items() if family in families]


def find(name):
    """The family, the number and the name of the first op that is called so."""
    return next((*key, name) for key, known in registered().items() if known == name)


def _extras(params, dtype):
    return None if params is None or not len(params) else np.array(params).astype(dtype)


def _axes(axes):
    return Operand(axes if isinstance(axes, np.ndarray) else np.array(axes, "i4"))


def _suffix(family):
    return family.split("_")[1].title() if "_" in family else ""


def transform(family, number, x, z, params=None):
    extras = _extras(params, z.dtype if family == "transform_float" else x.dtype)
    getattr(c, "execTransform" + _suffix(family))(None, number, *Operand(x), *Operand(z), extras)


def pairwise(family, number, x, y, z, params=None):
    extras = _extras(params, z.dtype if family == "pairwise" else x.dtype)
    getattr(c, "execPairwiseTransform" + _suffix(family))(None, number, *Operand(x), *Operand(y), *Operand(z), extras)


def scalar(family, number, x, y, z, params=None, axes=None):
    arguments = (None, number, *Operand(x), *Operand(z), *Operand(y), _extras(params, x.dtype))
    if axes is None:
        getattr(c, f"execScalar{_suffix(family)}")(*arguments)
    else:
        getattr(c, f"execScalar{_suffix(family)}Tad")(*arguments, *_axes(axes), None, None, None, None)


def broadcast(family, number, x, y, z, axes, params=None):
    arrays = (None, number, *Operand(x), *Operand(y), *Operand(z))
    if family == "broadcast":
        c.execBroadcast(*arrays, *_axes(axes))
    else:
        c.execBroadcastBool(*arrays, _extras(params, x.dtype), *_axes(axes))


def reduce(family, number, x, z, axes=None, params=None, bias_corrected=True):
    """`axes` of None picks the entry point for whole arrays."""
    extras = _extras(params, z.dtype if family == "reduce_float" else x.dtype)
    whole, along = {
        "index_reduce": ("execIndexReduceScalar", "execIndexReduce"),
        "summary_stats": ("execSummaryStatsScalar", "execSummaryStatsTad"),
    }.get(family, ("execReduce" + _suffix(family), f"execReduce{_suffix(family)}2"))
    arguments = [None, number, *Operand(x), extras, *Operand(z), *([] if axes is None else _axes(axes))]
    if family == "summary_stats":
        arguments += [bias_corrected] if axes is None else [bias_corrected, None, None]
    getattr(c, whole if axes is None else along)(*arguments)


def reduce3(number, x, y, z, axes=None, params=None, all_pairs=False):
    arguments = (None, number, *Operand(x), _extras(params, z.dtype), *Operand(y), *Operand(z))
    if axes is None:
        c.execReduce3Scalar(*arguments)
    else:
        (c.execReduce3All if all_pairs else c.execReduce3Tad)(*arguments, *_axes(axes), None, None, None, None)


def random(number, generator, inputs, z, params=None):
    arrays = [part for array in (*inputs, z) for part in Operand(array)]
    entry = (c.execRandom, c.execRandom2, c.execRandom3)[len(inputs)]
    entry(None, number, generator, *arrays, _extras(params, z.dtype))
