"""Settings, the pool's manners, and the answers of a host without devices."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT, NativeError, c, threads


def in_new_process(code, **variables):
    environment = {
        name: value for name, value in os.environ.items() if name not in ("OMP_NUM_THREADS", "NATIVEOPS_SIMD")
    }
    environment |= {"PYTHONPATH": str(ROOT / "bindings/python"), **variables}
    command = [sys.executable, "-c", f"import os, nativeops as nd; {code}"]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("value", "expected"), [("3", 3), (" 5,2", 5), ("0", 1), ("many", 1), ("", 1), ("99999", 1024)]
)
def test_the_thread_count_follows_the_variable_or_else_the_allowed_cores(value, expected):
    code = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); print(nd.threads())"
    assert int(in_new_process(code, OMP_NUM_THREADS=value).stdout) == expected


def test_the_variable_lowers_the_instruction_set_but_never_raises_it():
    levels = ["baseline", "avx2", "avx512"]
    best = c.optimalLevel() - 1
    for index, level in enumerate(levels):
        assert (
            in_new_process("print(nd.instruction_set())", NATIVEOPS_SIMD=level).stdout.strip()
            == levels[min(index, best)]
        )
    mistaken = in_new_process("print(nd.instruction_set())", NATIVEOPS_SIMD="sse9")
    assert mistaken.stdout.strip() == levels[best] and "NATIVEOPS_SIMD=sse9 is ignored" in mistaken.stderr
    assert levels[c.binaryLevel() - 1] == nd.instruction_set() and nd.instruction_set() in c.buildInfo().decode()
    assert c.isMinimalRequirementsMet() and c.isOptimalRequirementsMet() == (c.binaryLevel() == c.optimalLevel())


def test_the_setters():
    with threads(2):
        c.setOmpNumThreads(5)
        assert (c.ompGetMaxThreads(), nd.threads(), c.ompGetNumThreads()) == (5, 5, 1)
        c.setOmpNumThreads(0)
        with pytest.raises(NativeError, match="at least 1, not 0"):
            c.nd_set_threads(0)
        c.nd_set_total_threads(7)
        assert (nd.threads(), c.nd_total_threads()) == (5, 7)
        c.nd_set_total_threads(3)
        assert (nd.threads(), c.nd_total_threads()) == (3, 3)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"SD_MAX_THREADS": "2"}, "2 2"),
        ({"SD_MAX_THREADS": "6"}, "4 6"),
        ({"SD_MASTER_THREADS": "3"}, "3 4"),
        ({"SD_MASTER_THREADS": "9", "SD_MAX_THREADS": "5"}, "5 5"),
        ({"SD_MASTER_THREADS": "none", "SD_MAX_THREADS": "0"}, "4 4"),
    ],
)
def test_stocks_variables_set_the_threads_of_one_call_and_of_all(variables, expected):
    code = "print(nd.threads(), nd._library._library.nd_total_threads())"
    assert in_new_process(code, OMP_NUM_THREADS="4", **variables).stdout.strip() == expected


def test_workers_start_only_for_large_ops_and_only_as_many_as_allowed():
    count = "print(sum('nativeops' in open(f'/proc/self/task/{t}/comm').read() for t in os.listdir('/proc/self/task')))"
    run = "nd.run('exp', nd.zeros([{}])); __import__('time').sleep(0.2); " + count
    assert in_new_process(
        f"{run.replace('{}', '100')}; {run.replace('{}', '10**6')}", OMP_NUM_THREADS="3"
    ).stdout.split() == ["0", "2"]


def test_idle_workers_sleep():
    with threads(3):
        nd.run("exp", np.zeros(10**6))

    def states():
        lines = [(task / "stat").read_text() for task in Path("/proc/self/task").iterdir()]
        return {line.split()[2] for line in lines if "(nativeops-" in line}

    deadline = time.monotonic() + 30
    while states() != {"S"} and time.monotonic() < deadline:
        time.sleep(0.01)
    assert states() == {"S"}


def test_debug_and_verbose_together_report_each_op(capfd):
    c.enableDebugMode(True)
    nd.run("exp", np.zeros(2))
    c.enableVerboseMode(True)
    nd.run("tanh", np.zeros(2))
    c.enableDebugMode(False), c.enableVerboseMode(False)
    report = capfd.readouterr().err
    assert "Tanh [Array(float64 [2]" in report and "exp" not in report.lower()


def test_a_host_without_devices():
    assert (c.getAvailableDevices(), c.getDevice(), c.setDevice(0), c.getDeviceName(0)) == (0, 0, 0, b"CPU")
    assert c.mallocDevice(8, 0, 0) is None and c.lcExecutionStream(c.defaultLaunchContext()) is None
    source, target = np.arange(4, dtype="u1"), np.zeros(8, "u1")
    assert c.memcpySync(target, source, 4, 0, None) == c.memsetAsync(target[6:], 9, 2, 0, None) == 1
    assert target.tolist() == [0, 1, 2, 3, 0, 0, 9, 9]
    for call, message in [
        (lambda: c.setDevice(1), "no device 1"),
        (lambda: c.memcpyAsync(None, source, 4, 0, None), "cannot copy"),
        (lambda: c.memsetSync(target, 0, -1, 0, None), "negative"),
        (lambda: c.memcpyConstantAsync(0, source, 4, 0, None), "no constant memory"),
    ]:
        with pytest.raises(NativeError, match=message):
            call()
