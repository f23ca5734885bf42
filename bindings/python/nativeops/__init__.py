"""The nativeops array engine: a namespace of the array API standard, with the layers of networks.

>>> import numpy as np, nativeops as nd
>>> (nd.ones((2, 3)) + np.arange(3.0)).sum(axis=0).numpy()
array([2., 4., 6.])
>>> print(nd.sqrt(nd.asarray([1.0, 2.0, 3.0])[::2] * 8 + 1))
[3. 5.]
"""

from math import e, inf, nan, pi

from . import _functions, creation, inspection, linalg, manipulation
from ._array import API_VERSION, Array, asarray, call, from_dlpack
from ._functions import *  # noqa: F403
from ._library import VERSION, Error
from .creation import *  # noqa: F403
from .dtypes import (
    DType,
    bfloat16,
    bool,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from .files import Archive, load, save, save_nd4j, save_npz
from .inspection import *  # noqa: F403
from .linalg import matrix_transpose, tensordot, vecdot
from .manipulation import *  # noqa: F403
from .models import Model
from .ops import Call, Op, attributes, op_names, reduce, run, run_all, seed
from .runtime import build_info, instruction_set, set_threads, stats, threads

__all__ = [
    "Archive",
    "Array",
    "Call",
    "DType",
    "Error",
    "Model",
    "Op",
    "asarray",
    "bfloat16",
    "bool",
    "build_info",
    "call",
    "complex64",
    "complex128",
    "e",
    "float16",
    "float32",
    "float64",
    "from_dlpack",
    "inf",
    "instruction_set",
    "int8",
    "int16",
    "int32",
    "int64",
    "linalg",
    "load",
    "matrix_transpose",
    "nan",
    "newaxis",
    "op_names",
    "pi",
    "reduce",
    "run",
    "run_all",
    "save",
    "save_nd4j",
    "save_npz",
    "seed",
    "set_threads",
    "stats",
    "tensordot",
    "threads",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "vecdot",
]
__all__ += _functions.__all__
__all__ += creation.__all__
__all__ += inspection.__all__
__all__ += manipulation.__all__
__version__ = VERSION
__array_api_version__ = API_VERSION

newaxis = None


def __getattr__(name: str) -> Op:
    if name not in attributes():
        hint = f'; ND4J\'s op is nativeops.run("{name}", …)' if name in op_names() else ""
        raise AttributeError(f"nativeops has no function called {name!r}{hint}")
    op = globals()[name] = attributes()[name]
    return op


def __dir__() -> list[str]:
    return sorted({*globals(), *attributes()})
