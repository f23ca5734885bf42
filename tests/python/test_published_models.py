"""MiniLM from Hugging Face, plain and quantised."""

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from onnx_models import compared, session

import nativeops as nd  # isort: skip

pytestmark = pytest.mark.download
NAME = "Xenova/all-MiniLM-L6-v2"


def tokens(batch, length):
    ids = np.random.default_rng(length).integers(1000, 20000, (batch, length))
    mask = (np.arange(length) < length - np.arange(batch)[:, None]).astype(np.int64)
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}


FEEDS = [tokens(1, 1), tokens(1, 17), tokens(5, 64), tokens(2, 512)]


def test_minilm():
    compared(hf_hub_download(NAME, "onnx/model.onnx"), FEEDS, 1e-4)


def test_quantised_minilm_is_as_near_to_the_plain_one_as_on_onnx_runtime():
    """Any rounding moves some values to the next level, so two runtimes differ by about what quantising costs."""
    path = hf_hub_download(NAME, "onnx/model_quantized.onnx")
    model, peer, plain = nd.Model(path), session(path), session(hf_hub_download(NAME, "onnx/model.onnx"))
    assert model.plan(FEEDS[1]).count("byte product") == 36
    for feed in FEEDS[1:]:
        (ours,), (theirs,), (exact,) = model.run(feed).values(), peer.run(None, feed), plain.run(None, feed)
        assert np.linalg.norm(np.asarray(ours) - exact) < 1.15 * np.linalg.norm(theirs - exact)
