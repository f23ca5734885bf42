"""The nativeops array engine, on NumPy's and PyTorch's arrays without a copy. Every op is a function here.

>>> import numpy as np, nativeops as nd
>>> nd.reduce("sum", nd.run("add", np.ones((2, 3)), np.arange(3.0)), axes=0).numpy()
array([2., 4., 6.])
>>> print(nd.sqrt(nd.asarray([1.0, 2.0, 3.0])[::2] * 8 + 1))
[3. 5.]
"""

from ._library import VERSION, Error
from .array import Array, asarray, from_dlpack, zeros
from .files import Archive, load, save, save_nd4j, save_npz
from .ops import Call, Op, op_names, reduce, run, run_all, seed
from .runtime import build_info, instruction_set, set_threads, stats, threads

__all__ = [
    "Archive",
    "Array",
    "Call",
    "Error",
    "Op",
    "asarray",
    "build_info",
    "from_dlpack",
    "instruction_set",
    "load",
    "op_names",
    "reduce",
    "run",
    "run_all",
    "save",
    "save_nd4j",
    "save_npz",
    "seed",
    "set_threads",
    "stats",
    "threads",
    "zeros",
]
__version__ = VERSION


def __getattr__(name: str) -> Op:
    if name not in op_names():
        raise AttributeError(f"nativeops has no function or op called {name!r}")
    op = globals()[name] = Op(name)
    return op


def __dir__() -> list[str]:
    return sorted({*globals(), *filter(str.isidentifier, op_names())})
