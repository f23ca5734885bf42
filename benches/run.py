"""Times nativeops beside its peers, checks every result, and writes a table and charts to target/bench."""

from __future__ import annotations

import argparse
import re
import time
from pathlib import Path

import numpy as np

import arrays
import bandwidth
import blas
import charts
import contention
import files
import indexing
import jvm
import layers
import models
import nativeops as nd
import networks
import report
import sizes
import small_ops
from results import Filter
from timing import torch

BENCHMARKS = [jvm, arrays, layers, networks, models, indexing, bandwidth, files, small_ops, blas, sizes, contention]
HEADLINES = [
    *jvm.SPEEDS,
    networks.SERVE,
    networks.COMPILED,
    networks.FIT,
    models.PUBLISHED,
    arrays.NUMPY,
    arrays.EITHER,
    layers.CORE,
]


def setting() -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    peers = f"NumPy {np.__version__}" + (f", PyTorch {torch.__version__}" if torch else "")
    return f"{nd.build_info()}; {nd.threads()} threads of {cpu[1] if cpu else 'a CPU'}; {peers}, ND4J 1.0.0-M2.1."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help=Filter.__doc__)
    pattern = parser.parse_args().filter
    try:
        wanted = Filter(pattern)
    except re.error as error:
        parser.error(f"the filter is no regular expression: {error}")
    print(setting())
    if torch:
        torch.set_num_threads(nd.threads())
    else:
        print("PyTorch is not installed, so the rows that need it are left out.")

    groups: report.Grouped = {}
    start = time.monotonic()
    for step, benchmark in enumerate(BENCHMARKS, 1):
        print(f"[{step}/{len(BENCHMARKS)}, {time.monotonic() - start:.0f} s] {benchmark.__name__}", flush=True)
        for result in benchmark.results(wanted):
            groups.setdefault(result.group, []).append(result)
            print(result.group.name, report.line(result), flush=True)
    if not groups:
        raise SystemExit(f'no row matches "{pattern}"')

    jvm.BUILT.mkdir(parents=True, exist_ok=True)
    (jvm.BUILT / "results.md").write_text(report.page(setting(), groups))
    charts.ratios({group: groups[group] for group in HEADLINES if group in groups} or groups, jvm.BUILT / "ratios.svg")
    if sizes.GROUP in groups:
        charts.time_against_size(groups[sizes.GROUP], jvm.BUILT / "sizes.svg")
    print(f"\n{report.summary(groups)}\n\nEvery row, and the charts, are in {jvm.BUILT}.")


if __name__ == "__main__":
    main()
