"""Full-size networks as ordinary DL4J and SameDiff programs (java/FullSize.java), beside their twins in PyTorch."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jvm
import nativeops as nd
from layers import keep_freed_memory
from models import exported, session
from results import Filter, Group, Result
from timing import race, torch

TWINS = (
    "The twins have the same layers but other weights, so only times are compared: our median against PyTorch's "
    "best. PyTorch uses its fused attention and LSTM."
)
SERVE = Group("full-size serve", "PyTorch", f"The output for one example and for a batch. {TWINS}")
COMPILED = Group(
    "full-size compiled",
    "ONNX Runtime or PyTorch",
    f"The same, with DL4J's networks through `CompiledModel.of`, against the faster peer. {TWINS}",
)
FIT = Group("full-size fit", "PyTorch", f"One update. {TWINS}")
SECONDS_PER_JVM = "32"


class Twin(NamedTuple):
    network: Any
    example: tuple[int, ...]
    batch: int
    optimiser: Callable[[Any], Any]


def module(forward: Callable[..., Any], *parts: Any) -> Any:
    """A module that calls `forward` with its input and `parts`."""
    holder = torch.nn.ModuleList(parts)
    holder.forward = lambda x: forward(x, *parts)
    return holder


def normalised(inputs: int, filters: int, kernel: int, stride: int, *activation: Any, groups: int = 1) -> Any:
    convolution = torch.nn.Conv2d(inputs, filters, kernel, stride, kernel // 2, groups=groups, bias=False)
    return torch.nn.Sequential(convolution, torch.nn.BatchNorm2d(filters), *activation)


def summed(*branches: Any) -> Any:
    return module(lambda x, first, second: first(x) + second(x), *branches)


def classifier(layers: list[Any], width: int) -> Twin:
    pooled = module(lambda x, head: head(x.mean((2, 3))), torch.nn.Linear(width, 10))
    network = torch.nn.Sequential(*layers, pooled)
    return Twin(network, (3, 224, 224), 4, lambda weights: torch.optim.SGD(weights, 1e-6, 0.9, nesterov=True))


def resnet() -> Twin:
    nn, width = torch.nn, 64
    layers = [normalised(3, width, 7, 2, nn.ReLU(True)), nn.MaxPool2d(3, 2, 1)]
    for inner, blocks, first in (64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2):
        for stride in [first, *[1] * (blocks - 1)]:
            body = nn.Sequential(
                normalised(width, inner, 1, 1, nn.ReLU(True)),
                normalised(inner, inner, 3, stride, nn.ReLU(True)),
                normalised(inner, 4 * inner, 1, 1),
            )
            shortcut = nn.Identity() if width == 4 * inner else normalised(width, 4 * inner, 1, stride)
            layers += [summed(body, shortcut), nn.ReLU(True)]
            width = 4 * inner
    return classifier(layers, width)


def mobilenet() -> Twin:
    nn, width = torch.nn, 32
    layers = [normalised(3, width, 3, 2, nn.ReLU6(True))]
    for outer, blocks, first in (16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1):
        for stride in [first, *[1] * (blocks - 1)]:
            wide = width if len(layers) == 1 else 6 * width
            body = nn.Sequential(
                *([normalised(width, wide, 1, 1, nn.ReLU6(True))] if wide > width else []),
                normalised(wide, wide, 3, stride, nn.ReLU6(True), groups=wide),
                normalised(wide, outer, 1, 1),
            )
            layers.append(summed(body, nn.Identity()) if width == outer else body)
            width = outer
    return classifier([*layers, normalised(width, 1280, 1, 1, nn.ReLU6(True))], 1280)


def encoder() -> Twin:
    nn = torch.nn
    blocks = [nn.TransformerEncoderLayer(384, 12, 1536, 0.0, "gelu", batch_first=True) for _ in range(6)]
    head = module(lambda x, head: head(x.mean(1)), nn.Linear(384, 10))
    return Twin(nn.Sequential(nn.Linear(384, 384), *blocks, head), (128, 384), 4, torch.optim.Adam)


def lstm() -> Twin:
    cells, head = torch.nn.LSTM(96, 512, 2, batch_first=True), torch.nn.Linear(512, 10)
    return Twin(module(lambda x, cells, head: head(cells(x)[0][:, -1]), cells, head), (50, 96), 32, torch.optim.Adam)


def work(twin: Twin, size: int, trains: bool) -> Callable[[], object]:
    x, labels = torch.randn(size, *twin.example), torch.randint(10, (size,))
    optimiser = twin.optimiser(twin.network.train(trains).parameters())

    def step() -> None:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(twin.network(x), labels).backward()
        optimiser.step()

    def output() -> None:
        with torch.inference_mode():
            twin.network(x).softmax(1)

    return step if trains else output


def on_onnx_runtime(twin: Twin, size: int) -> Callable[[], object]:
    feed = {"x": torch.randn(size, *twin.example).numpy()}
    peer = session(exported("twin", module(lambda x, network: network(x).softmax(1), twin.network), feed, {}))
    return lambda: peer.run(None, feed)


def results(wanted: Filter) -> Iterator[Result]:
    if not torch:
        return
    keep_freed_memory()
    makers = {"ResNet-50": resnet, "MobileNetV2": mobilenet, "encoder": encoder, "LSTM": lstm}
    for group, mode in (SERVE, "serve"), (COMPILED, "compiled"), (FIT, "fit"):
        if (pattern := wanted.rows(group)) is None:
            continue
        readings = jvm.run(jvm.own_jars(), "NativeOpsBackend", nd.threads(), "FullSize", SECONDS_PER_JVM, pattern, mode)
        for row, reading in readings.items():
            twin, size = makers[row.split(",")[0]](), int(row.split()[-1])
            peers = [work(twin, size, group is FIT), *([on_onnx_runtime(twin, size)] if group is COMPILED else [])]
            yield Result(group, row, reading.amount, min(race(peers)))
