"""`first_answer.py SIDE MODEL FEED.npz THREADS` prints the seconds from importing a runtime to its first answer, and
the peak memory of the process."""

from __future__ import annotations

import importlib
import re
import sys
import time
from pathlib import Path

import numpy as np

side, path, feed, threads = sys.argv[1], sys.argv[2], dict(np.load(sys.argv[3])), int(sys.argv[4])
start = time.perf_counter()
runtime = importlib.import_module(side)
if side == "nativeops":
    runtime.Model(path).run(feed)
else:
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    runtime.InferenceSession(path, options).run(None, feed)
print(time.perf_counter() - start, 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]))
