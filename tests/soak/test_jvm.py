"""Long runs of the ND4J backend: every answer is right, and resident memory stays flat.

SOAK_MINUTES and SOAK_INFERENCES set their lengths.
"""

import os
import re
import statistics
import subprocess
import time
from pathlib import Path

import pytest

import jvm

MINUTES = float(os.environ.get("SOAK_MINUTES", 20))
INFERENCES = int(os.environ.get("SOAK_INFERENCES", 1_000_000))
JARS = os.pathsep.join(str(jar.resolve()) for jar in jvm.nativeops().jars)


def jdk(program):
    return Path(os.environ["JAVA_HOME"], "bin", program) if "JAVA_HOME" in os.environ else program


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    flags = ["-proc:none", "-Xlint:all,-classfile,-path", "-Werror"]
    subprocess.run([jdk("javac"), *flags, "-cp", JARS, "-d", folder, *Path(__file__).parent.glob("*.java")], check=True)
    return folder


def resident_megabytes(process, seconds):
    """Samples VmRSS until the process ends, which it must within `seconds`."""
    samples, deadline = [], time.monotonic() + seconds
    try:
        while process.poll() is None:
            assert time.monotonic() < deadline, "the JVM hangs"
            if found := re.search(r"VmRSS:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text()):
                samples.append(int(found[1]) / 1024)
            time.sleep(0.1)
    finally:
        process.kill()
    return samples


@pytest.fixture
def soak(classes, tmp_path, capsys):
    def run(main, argument, *, heap, seconds, growth):
        """The counts that `main` prints, by name. Resident memory may rise by `growth` megabytes after warm-up."""
        # The Java heap is resident from the start, so only native memory can grow.
        flags = [f"-Xms{heap}", f"-Xmx{heap}", "-XX:+AlwaysPreTouch", f"-Djava.io.tmpdir={tmp_path}"]
        flags.append(f"-Dorg.bytedeco.javacpp.cachedir={tmp_path}")
        command = [jdk("java"), *flags, "-cp", f"{classes}{os.pathsep}{JARS}", main, str(argument)]
        with open(tmp_path / "log", "w") as log:
            process = subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log)
            samples = resident_megabytes(process, seconds)
        output = (tmp_path / "log").read_text()
        assert process.returncode == 0, output
        assert re.search("^nativeops ", output, re.M), output

        figures, fifth = output.splitlines()[-1], len(samples) // 5
        early, late = statistics.median(samples[fifth : 2 * fifth]), statistics.median(samples[-fifth:])
        with capsys.disabled():
            print(f"\n{main}: {figures}; resident {early:.0f} MB early, {late:.0f} MB late, {max(samples):.0f} MB peak")
        assert late - early <= growth
        return {name: int(count) for count, name in re.findall(r"(\d+) (\w+)", figures)}

    return run


def test_mixed_ops_on_32_threads(soak):
    counts = soak("MixedOps", MINUTES, heap="768m", seconds=60 * MINUTES + 300, growth=64)
    assert counts["answers"] > counts["refusals"] > 0
    assert counts["collections"] > 0


def test_inferences_with_varying_batch_sizes(soak):
    counts = soak("Inferences", INFERENCES, heap="256m", seconds=INFERENCES / 100 + 300, growth=32)
    assert counts["examples"] > counts["inferences"] == INFERENCES
