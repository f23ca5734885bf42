"""The layers of networks, and one op of each family of mathematics, beside PyTorch."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import nativeops as nd
from results import Filter, Group, Result
from timing import Values, check, race, torch

CORE = Group(
    "layers",
    "PyTorch",
    "Float32, with images in NCHW order. A convolution is labelled with its input, filters, kernel and stride. "
    "PyTorch allocates its results, from memory that is already mapped, and gets attention in its own layout.",
)
OTHERS = Group("families", "PyTorch", "Float32. PyTorch's gradients come from its kernels or, failing that, autograd.")
RANDOM = np.random.default_rng(0)
# Images, channels, side, filters, kernel and stride.
CONVOLUTIONS = [
    (64, 1, 28, 16, 5, 1),
    (64, 16, 14, 32, 5, 1),
    (64, 16, 16, 16, 3, 1),
    (64, 16, 16, 32, 3, 2),
    (64, 32, 8, 32, 3, 1),
    (4, 64, 56, 64, 3, 1),
    (8, 256, 7, 256, 3, 1),
]


class Row(NamedTuple):
    op: str
    size: str
    inputs: Sequence[Values]
    ints: Sequence[int]
    # The op's first output, or its first few, from the inputs as tensors.
    peer: Callable[..., Any]
    floats: Sequence[float] = ()
    bools: Sequence[bool] = ()
    # Whether the peer's inputs and output have their last two axes exchanged.
    transposed: bool = False


def normal(*shape: int) -> Values:
    return np.asarray(RANDOM.standard_normal(shape, np.float32))


def named(*shape: int) -> str:
    return "x".join(map(str, shape))


def gradient(forward: Callable[..., Any]) -> Callable[..., Any]:
    """The gradients of `forward`, as a function of its inputs and the gradient of its result."""

    def backward(*tensors: Any) -> Any:
        inputs = [x.detach().requires_grad_() for x in tensors[:-1]]
        return torch.autograd.grad(forward(*inputs), inputs, tensors[-1])

    return backward


def convolutions(images: int, channels: int, side: int, filters: int, kernel: int, stride: int) -> Iterator[Row]:
    x, w, pad = normal(images, channels, side, side), normal(filters, channels, kernel, kernel), kernel // 2
    dy = normal(images, filters, side // stride, side // stride)
    ints, steps = [*np.repeat([kernel, stride, pad, 1], 2), 0, 0, 1], ([stride] * 2, [pad] * 2, [1, 1])
    size = f"{named(*x.shape)} to {filters}, {kernel}/{stride}"

    def backward(x: Any, w: Any, dy: Any) -> Any:
        return torch.ops.aten.convolution_backward(dy, x, w, None, *steps, False, [0, 0], 1, [True, True, False])[:2]

    yield Row("conv2d", size, [x, w], ints, lambda x, w: torch.conv2d(x, w, None, *steps))
    yield Row("conv2d_bp", size, [x, w, dy], ints, backward)


def core() -> Iterator[Row]:
    for sizes in CONVOLUTIONS:
        yield from convolutions(*sizes)
    for shape in (4096, 32), (512, 768), (64, 30000):
        x, gain, bias = normal(*shape), normal(shape[1]), normal(shape[1])
        yield Row("softmax", named(*shape), [x], [1], lambda x: torch.softmax(x, 1))
        yield Row("layer_norm", named(*shape), [x, gain, bias], [1], lambda x, g, b: torch.layer_norm(x, g.shape, g, b))
    attention = torch.nn.functional.scaled_dot_product_attention
    # Examples, heads, features and steps.
    for heads in (32, 4, 16, 32), (8, 8, 64, 128), (1, 12, 64, 512):
        inputs = [normal(*heads) for _ in range(3)]
        yield Row("dot_product_attention", named(*heads), inputs, [1, 0], attention, transposed=True)


def mathematics() -> Iterator[Row]:
    x, y, row, size = normal(1000, 1000), normal(1000, 1000), normal(1000), "1000x1000"
    functional, positive = torch.nn.functional, x @ x.T / 1000 + np.eye(1000, dtype=np.float32)
    yield Row("relu_bp", size, [x, y], [], lambda x, dy: torch.ops.aten.threshold_backward(dy, x, 0))
    yield Row("tanh_bp", "32x128, c and f", [normal(32, 128), normal(128, 32).T], [], gradient(torch.tanh))
    yield Row("log_softmax", size, [x], [], lambda x: torch.log_softmax(x, 1))
    yield Row("softmax_bp", size, [x, y], [], gradient(lambda x: torch.softmax(x, 1)))
    yield Row("multiply_bp", f"{size} and a row", [x, row, y], [], gradient(torch.mul))
    factors = [normal(64, 784), normal(784, 256), normal(64, 256)]
    yield Row("matmul_bp", "64x784x256", factors, [], lambda a, b, dy: (dy @ b.T, a.T @ dy))
    yield Row("reduce_variance_bp", size, [x, row], [1], gradient(lambda x: x.var(1, correction=0)))
    yield Row("bitwise_xor", size, [x.view(np.int32), y.view(np.int32)], [], torch.bitwise_xor)
    for axis in (0, 1):
        yield Row("cumsum", f"{size}, axis {axis}", [x], [0, 0, axis], partial(torch.cumsum, dim=axis))
    labelled = [x, np.ones((), np.float32), np.abs(y)]
    yield Row("softmax_cross_entropy_loss", size, labelled, [3], lambda x, _, p: functional.cross_entropy(x, p), [0])
    yield Row("mean_sqerr_loss", size, labelled, [3], lambda x, _, y: functional.mse_loss(x, y))
    yield Row("cholesky", size, [positive], [], torch.linalg.cholesky)
    yield Row("solve", size, [positive, y], [], torch.linalg.solve)


def other_layers() -> Iterator[Row]:
    x, dy, size = normal(64, 16, 28, 28), normal(64, 16, 14, 14), "64x16x28x28"
    functional, halving = torch.nn.functional, [2, 2, 2, 2, 0, 0, 1, 1, 0, 0]

    def depthwise(x: Any, w: Any) -> Any:
        return torch.conv2d(x, w.permute(2, 3, 0, 1), padding=1, groups=16)

    def lstm(x: Any, wx: Any, wr: Any) -> Any:
        return torch.lstm(x, [torch.zeros(1, 32, 128)] * 2, [wx.T, wr.T], False, 1, 0, False, False, False)[0]

    yield Row("depthwise_conv2d", size, [x, normal(3, 3, 16, 1)], [3, 3, 1, 1, 1, 1, 1, 1, 0], depthwise)
    for op, pool in ("maxpool2d", functional.max_pool2d), ("avgpool2d", functional.avg_pool2d):
        yield Row(op, size, [x], halving, partial(pool, kernel_size=2))
        yield Row(f"{op}_bp", size, [x, dy], halving, gradient(partial(pool, kernel_size=2)))
    yield Row("upsampling2d", size, [x], [2, 2, 1], partial(functional.interpolate, scale_factor=2))
    moments = [np.abs(normal(16)) for _ in range(4)]
    yield Row("batchnorm", size, [x, *moments], [1, 1, 1], functional.batch_norm, [1e-5])
    patches = partial(functional.unfold, kernel_size=5)
    yield Row("im2col", size, [x], [5, 5, 1, 1, 0, 0, 1, 1, 0], lambda x: patches(x).view(64, 16, 5, 5, 24, 24))
    sequence = [normal(50, 32, 64), normal(64, 512) / 8, normal(128, 512) / 16]
    yield Row("lstmLayer", "50x32x64 to 128", sequence, [0, 0, 2, 0, 0], lstm, [0], [False] * 5 + [True])


def measure(row: Row) -> list[float]:
    call = nd.Call(row.op, *row.inputs, ints=row.ints, floats=row.floats, bools=row.bools)
    tensors = [torch.from_numpy(x).mT.contiguous() if row.transposed else torch.from_numpy(x) for x in row.inputs]
    expected = row.peer(*tensors)
    for ours, theirs in zip(call(), expected if isinstance(expected, tuple) else [expected], strict=False):
        check(f"{row.op} {row.size}", ours.numpy(), theirs.mT if row.transposed else theirs)
    return race([call, partial(row.peer, *tensors)])


def keep_freed_memory() -> None:
    """Stops glibc from unmapping what PyTorch frees, which would cost it page faults on every call."""
    trim_threshold, mmap_threshold = -1, -3
    ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)
    ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)


def results(wanted: Filter) -> Iterator[Result]:
    if not torch:
        return
    keep_freed_memory()
    for group, rows in (CORE, core()), (OTHERS, mathematics()), (OTHERS, other_layers()):
        for row in rows:
            if wanted(group, label := f"{row.op} {row.size}"):
                ours, theirs = measure(row)
                yield Result(group, label, ours, theirs)
