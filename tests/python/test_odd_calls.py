"""Runs `odd_calls.py` in a process of its own, which a crash or a hang would end."""

import os
import subprocess
import sys

from abi import ROOT


def test_every_op_survives_odd_calls():
    environment = {"PYTHONPATH": str(ROOT / "bindings/python"), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "2"}
    command = [sys.executable, ROOT / "tests/python/odd_calls.py", "0", "6"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, f"in {done.stdout.splitlines()[-1:]}:\n{done.stderr}"
