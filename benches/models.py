"""Published ONNX models beside ONNX Runtime. They come from Hugging Face by name, and are exported with PyTorch."""

from __future__ import annotations

import importlib
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download

import jvm
import nativeops as nd
from results import Filter, Group, Result
from timing import Values, check, race, torch

PEER = "ONNX Runtime"
PUBLISHED = Group("ONNX models", PEER, "Rows name the shape of the input. Every output agrees to 1e-4 of its largest.")
QUANTISED = Group("ONNX quantised", PEER, "MiniLM with weights of 8 bits, and inputs that each layer quantises.")
START = Group("ONNX start", PEER, "A new Python process imports the runtime, loads a model and runs it once.")
SMALL = Group(
    "ONNX from Java",
    PEER,
    "One example through a perceptron, from a `float[]` to a `float[]`. The peer is the Java binding of version 1.23, "
    "on its best count of threads.",
)
Feed = dict[str, Values]


def session(path: Path) -> Any:
    runtime = importlib.import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = nd.threads(), 3
    return runtime.InferenceSession(path, options)


def exported(name: str, network: Any, feed: Feed, axes: dict[int, str]) -> Path:
    path = jvm.BUILT / "models" / f"{name}.onnx"
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        inputs, dynamic = tuple(map(torch.from_numpy, feed.values())), dict.fromkeys(feed, axes)
        torch.onnx.export(network.eval(), inputs, path, input_names=list(feed), dynamic_axes=dynamic, dynamo=False)
    return path


def pretrained(name: str, head: str, feed: Feed) -> Path:
    kind = getattr(importlib.import_module("transformers"), f"AutoModelFor{head}")
    network = torch.nn.ModuleList([kind.from_pretrained(name, attn_implementation="eager")])
    network[0].config.use_cache = False
    network.forward = lambda *inputs: network[0](**dict(zip(feed, inputs, strict=True))).logits
    axes = {0: "batch", 1: "length"} if "input_ids" in feed else {0: "batch"}
    return exported(name.split("/")[1], network, feed, axes)


def minilm(file: str, _: Feed) -> Path:
    return Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{file}.onnx"))


def words(batch: int, length: int) -> Feed:
    ids = np.random.default_rng(1).integers(1000, 20000, (batch, length))
    return {"input_ids": ids, "attention_mask": np.ones_like(ids)}


def sentences(batch: int, length: int) -> Feed:
    return words(batch, length) | {"token_type_ids": np.zeros((batch, length), np.int64)}


def images(batch: int) -> Feed:
    return {"pixel_values": np.random.default_rng(1).standard_normal((batch, 3, 224, 224), np.float32)}


SENTENCES = [sentences(1, 16), sentences(1, 128), sentences(8, 64)]
# Each makes its file, given a feed.
MODELS: dict[str, tuple[Group, Callable[[Feed], Path], list[Feed]]] = {
    "MiniLM": (PUBLISHED, partial(minilm, "model"), SENTENCES),
    "DistilGPT2": (PUBLISHED, partial(pretrained, "distilbert/distilgpt2", "CausalLM"), [words(2, 24), words(1, 96)]),
    "ResNet-50": (PUBLISHED, partial(pretrained, "microsoft/resnet-50", "ImageClassification"), [images(4), images(1)]),
    "ViT": (
        PUBLISHED,
        partial(pretrained, "google/vit-base-patch16-224", "ImageClassification"),
        [images(2), images(1)],
    ),
    "MiniLM in bytes": (QUANTISED, partial(minilm, "model_quantized"), SENTENCES),
}


def first_answer(side: str, path: Path, feed: Feed) -> Values:
    """The least seconds and bytes of three processes."""
    file = jvm.BUILT / "feed.npz"
    nd.save_npz(file, feed)
    command = [sys.executable, str(Path(__file__).with_name("first_answer.py")), side, str(path), str(file)]
    runs = [subprocess.check_output([*command, str(nd.threads())]).split() for _ in range(3)]
    return np.asarray(np.array(runs, float).min(0))


def published(wanted: Filter) -> Iterator[Result]:
    for name, (group, make, feeds) in MODELS.items():
        rows = {f"{name}, {'×'.join(map(str, next(iter(feed.values())).shape))}": feed for feed in feeds}
        rows = {row: feed for row, feed in rows.items() if wanted(group, row)}
        if not (rows or wanted(START, name)):
            continue
        path = make(feeds[0])
        model, peer = nd.Model(path), session(path)
        for row, feed in rows.items():
            for actual, expected in zip(model.run(feed).values(), peer.run(None, feed), strict=True):
                # Any rounding moves some values of a quantised model to their next level.
                check(row, actual, expected, 0.2 if group is QUANTISED else 1e-4)
            ours, theirs = race([partial(model.run, feed), partial(peer.run, None, feed)])
            yield Result(group, row, ours, theirs)
        if wanted(START, name):
            own, other = (first_answer(side, path, feeds[-1]) for side in ("nativeops", "onnxruntime"))
            yield Result(START, f"{name}, time", own[0], other[0])
            yield Result(START, f"{name}, peak memory", own[1], other[1], "B")


def small(wanted: Filter) -> Iterator[Result]:
    for widths in (32, 64, 64, 10), (784, 128, 10):
        if wanted(SMALL, row := "-".join(map(str, widths))):
            layers = [layer for pair in pairwise(widths) for layer in (torch.nn.Linear(*pair), torch.nn.ReLU())]
            network = torch.nn.Sequential(*layers[:-1], torch.nn.Softmax(1))
            path = exported("perceptron", network, {"x": np.ones((1, widths[0]), "f4")}, {0: "batch"})
            arguments = "SmallModel", "20", "", str(path), str(widths[0])
            ours, *theirs = jvm.run(jvm.own_jars(), "NativeOpsBackend", nd.threads(), *arguments).values()
            check(row, ours.elements, theirs[0].elements, ours.tolerance)
            yield Result(SMALL, row, ours.amount, min(reading.amount for reading in theirs))


def results(wanted: Filter) -> Iterator[Result]:
    if torch:
        jvm.BUILT.mkdir(parents=True, exist_ok=True)
        yield from published(wanted)
        yield from small(wanted)
