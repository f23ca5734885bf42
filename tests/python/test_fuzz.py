"""The fuzz targets on their seeds, and on changed copies that are the same in every run."""

import re
import subprocess
from pathlib import Path

import pytest

import seeds
from abi import LIBRARY

ROUNDS = {"npy": 30_000, "npz": 10_000, "stream": 20_000, "shape_info": 200_000, "op": 200_000, "typed": 200_000}
ROUNDS |= {"safetensors": 10_000, "onnx": 300_000, "samediff": 100_000, "dl4j": 100_000}
FROM_STOCK = {"samediff", "dl4j"}


@pytest.mark.parametrize(
    "target", [pytest.param(name, marks=[pytest.mark.stock] * (name in FROM_STOCK)) for name in seeds.SEEDS]
)
def test_no_input_is_a_fault(target, tmp_path):
    seeds.write(target, tmp_path)
    command = [Path(LIBRARY).with_name("mutate"), target, tmp_path, str(ROUNDS[target])]
    process = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, timeout=600)
    assert process.returncode == 0, process.stderr[:4000]
    accepted = int(re.search(r"(\d+) accepted", process.stderr)[1])
    assert ROUNDS[target] / 50 < accepted < ROUNDS[target] * 0.9, "the changes must reach both success and refusal"
