"""The nativeops array engine on NumPy arrays, without a copy.

>>> import numpy as np, nativeops as nd
>>> nd.reduce("sum", nd.run("add", np.ones((2, 3)), np.arange(3.0)), axes=0).numpy()
array([2., 4., 6.])
"""

from ._library import Error
from .array import Array, asarray, zeros
from .files import Archive, load, save, save_nd4j, save_npz
from .ops import Call, op_names, reduce, run, run_all, seed
from .runtime import build_info, instruction_set, set_threads, stats, threads

__all__ = [
    "Archive",
    "Array",
    "Call",
    "Error",
    "asarray",
    "build_info",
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
