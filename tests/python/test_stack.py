"""The stack that a call needs: other tests run again, on a small one."""

import os
import subprocess
import sys

import pytest

from abi import ROOT

STACK_TESTS = {
    "ops": "named_ops elementwise reductions sort random sampling strings layers print",
    "linear algebra": "cblas lapack matmul complex blas_arrays",
    "files": "npy npz streams",
}


@pytest.mark.parametrize("part", STACK_TESTS)
def test_no_call_needs_more_than_64_kib_of_stack(part):
    files = [f"tests/python/test_{name}.py" for name in STACK_TESTS[part].split()]
    command = [sys.executable, "-m", "pytest", "-x", "-p", "small_stack", "-p", "no:cacheprovider", *files]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests/python")}
    process = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout[-2000:] + process.stderr[:2000]
