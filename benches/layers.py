"""Times the layers of networks in float32, beside PyTorch if it is there. Usage: layers.py [word in a row's name]"""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import nativeops as nd
from arrays import BATCH_SECONDS, ROUNDS, Values, seconds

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
    name: str
    op: str
    inputs: Sequence[Values]
    ints: Sequence[int]
    # The same work as a function of the `torch` module and the inputs as tensors.
    peer: Callable[..., object] | None = None
    floats: Sequence[float] = ()
    bools: Sequence[bool] = ()
    # The output, if its layout matters.
    out: Values | None = None


def normal(*shape: int) -> Values:
    return np.asarray(RANDOM.standard_normal(shape, np.float32))


def convolutions(images: int, channels: int, side: int, filters: int, kernel: int, stride: int) -> Iterator[Row]:
    x, w, pad = normal(images, channels, side, side), normal(filters, channels, kernel, kernel), kernel // 2
    dy, ints = (
        normal(images, filters, side // stride, side // stride),
        [*np.repeat([kernel, stride, pad, 1], 2), 0, 0, 1],
    )
    name, steps = (
        f"{images}x{channels}x{side}x{side} to {filters}, {kernel}/{stride}",
        ([stride] * 2, [pad] * 2, [1, 1]),
    )

    def backward(torch: Any, x: Any, w: Any, dy: Any) -> object:
        return torch.ops.aten.convolution_backward(dy, x, w, None, *steps, False, [0, 0], 1, [True, True, False])

    yield Row(name, "conv2d", [x, w], ints, lambda torch, x, w: torch.conv2d(x, w, None, *steps))
    yield Row(name, "conv2d_bp", [x, w, dy], ints, backward)


def mathematics() -> Iterator[Row]:
    x, dy, row, name = normal(1000, 1000), normal(1000, 1000), normal(1000), "1000x1000"
    yield Row(name, "relu_bp", [x, dy], [], lambda torch, x, dy: torch.ops.aten.threshold_backward(dy, x, 0))
    yield Row("32x128, c and f", "tanh_bp", [normal(32, 128), normal(128, 32).T], [])
    yield Row(name, "log_softmax", [x], [], lambda torch, x: torch.log_softmax(x, 1))
    yield Row(name, "softmax_bp", [x, dy], [])
    yield Row("64x256 and a row", "add_bp", [normal(64, 256), normal(256), normal(64, 256)], [])
    yield Row(f"{name} and a row", "multiply_bp", [x, row, dy], [])
    yield Row("64x784x256", "matmul_bp", [normal(64, 784), normal(784, 256), normal(64, 256)], [])
    yield Row(name, "reduce_variance_bp", [x, row], [1])
    yield Row(name, "bitwise_xor", [x.view(np.int32), dy.view(np.int32)], [], lambda torch, x, y: x ^ y)
    for axis in (0, 1):
        yield Row(f"{name}, axis {axis}", "cumsum", [x], [0, 0, axis], lambda torch, x, axis=axis: x.cumsum(axis))
    for logits in (normal(64, 10), x):
        inputs, size = [logits, normal(), np.abs(logits)], "x".join(map(str, logits.shape))
        yield Row(size, "softmax_cross_entropy_loss", inputs, [3], floats=[0])
        yield Row(size, "softmax_cross_entropy_loss_grad", inputs, [3], floats=[0])
    yield Row(name, "mean_sqerr_loss_grad", [x, normal(), dy], [3])
    yield Row(
        name, "cholesky", [x @ x.T + np.eye(1000, dtype=np.float32)], [], lambda torch, x: torch.linalg.cholesky(x)
    )
    yield Row(name, "solve", [x, dy], [], lambda torch, a, b: torch.linalg.solve(a, b))
    yield Row(name, "random_gamma", [np.array([1000]), np.abs(row)], [])


def rows() -> Iterator[Row]:
    yield from mathematics()
    for sizes in CONVOLUTIONS:
        yield from convolutions(*sizes)
    x, name, halving = normal(64, 16, 28, 28), "64x16x28x28", [2, 2, 2, 2, 0, 0, 1, 1, 0, 0]
    filters, moments = normal(3, 3, 16, 1), [np.abs(normal(16)) for _ in range(4)]

    def depthwise(torch: Any, x: Any, w: Any) -> object:
        return torch.conv2d(x, w.permute(2, 3, 0, 1), padding=1, groups=16)

    def batch_norm(torch: Any, *inputs: Any) -> object:
        return torch.nn.functional.batch_norm(*inputs)

    yield Row(name, "depthwise_conv2d", [x, filters], [3, 3, 1, 1, 1, 1, 1, 1, 0], depthwise)
    yield Row(name, "maxpool2d", [x], halving, lambda torch, x: torch.max_pool2d(x, 2))
    yield Row(name, "maxpool2d_bp", [x, normal(64, 16, 14, 14)], halving)
    yield Row(name, "avgpool2d", [x], halving, lambda torch, x: torch.nn.functional.avg_pool2d(x, 2))
    yield Row(name, "avgpool2d_bp", [x, normal(64, 16, 14, 14)], halving)
    yield Row(name, "upsampling2d", [x], [2, 2, 1], lambda torch, x: torch.nn.functional.interpolate(x, None, 2))
    yield Row(name, "batchnorm", [x, *moments], [1, 1, 1], batch_norm, [1e-5])
    yield Row(name, "batchnorm_bp", [x, *moments, x], [1, 1, 1], floats=[1e-5])

    patches = normal(64, 8, 8, 20, 5, 5).transpose(0, 3, 4, 5, 1, 2)
    columns = normal(20, 5, 5, 64, 8, 8).transpose(3, 0, 1, 2, 4, 5)
    yield Row("DL4J's LeNet", "im2col", [normal(64, 20, 12, 12)], [5, 5, 1, 1, 0, 0, 1, 1, 0], out=patches)
    yield Row("DL4J's LeNet", "col2im", [columns], [1, 1, 0, 0, 12, 12, 1, 1, 0])

    steps, name = normal(64, 64, 16), "64x64x16"
    heads = [steps] * 3 + [normal(4, 16, 64) / 8] * 3 + [normal(64, 64)]
    yield Row(name, "layer_norm", [steps, normal(64), normal(64)], [1])
    yield Row(name, "layer_norm_bp", [steps, normal(64), normal(64), steps], [1])
    yield Row(name, "multi_head_dot_product_attention", heads, [1, 0])
    yield Row(name, "multi_head_dot_product_attention_bp", [*heads, steps], [1])

    def lstm(torch: Any, x: Any, wx: Any, wr: Any) -> object:
        return torch.lstm(x, [torch.zeros(1, 32, 128)] * 2, [wx.T, wr.T], False, 1, 0, False, False, False)

    sequence, name = [normal(50, 32, 64), normal(64, 512) / 8, normal(128, 512) / 8], "50x32x64 to 128"
    options: dict[str, Any] = {"ints": [0, 0, 2, 0, 0], "floats": [0], "bools": [False] * 5 + [True]}
    yield Row(name, "lstmLayer", sequence, peer=lstm, **options)
    yield Row(name, "lstmLayer_bp", [*sequence, normal(50, 32, 128)], **options)
    yield Row(name, "gru", [sequence[0], normal(32, 128), normal(64, 384) / 8, normal(128, 384) / 8, normal(384)], [])


def least(work: Callable[[], object]) -> float:
    """The least time of a few rounds, in microseconds."""
    repeats = max(1, int(BATCH_SECONDS / seconds(work, 2)))
    return 1e6 * min(seconds(work, repeats) for _ in range(ROUNDS))


def measure(row: Row, torch: Any) -> str:
    arguments: dict[str, Any] = {"ints": row.ints, "floats": row.floats, "bools": row.bools}
    outputs = nd.run_all(row.op, *row.inputs, out=[row.out], **arguments)
    ours, peer = least(nd.Call(row.op, *row.inputs, out=outputs, **arguments)), row.peer
    if not (torch and peer):
        return f"{ours:9.0f} | {'':9} | {'':5}"
    tensors = list(map(torch.from_numpy, row.inputs))
    theirs = least(lambda: peer(torch, *tensors))
    return f"{ours:9.0f} | {theirs:9.0f} | {theirs / ours:5.2f}"


def main(word: str = "") -> None:
    torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    print(f"{nd.build_info()}, {nd.threads()} threads" + (f", against PyTorch {torch.__version__}." if torch else "."))
    print(f"Times are in microseconds.\n\n| {'Op':35} | {'Input':24} | nativeops |   PyTorch | Ratio |")
    print(f"|{'-' * 37}|{'-' * 26}|{'-' * 10}:|{'-' * 10}:|{'-' * 6}:|")
    for row in rows():
        if word in f"{row.op} {row.name}":
            print(f"| {row.op:35} | {row.name:24} | {measure(row, torch)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
