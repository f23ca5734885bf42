"""Dropped arrays under each of the JVM's collectors: how much they take, and whether a full collection finds them."""

import pytest

import jvm

pytestmark = pytest.mark.stock

G1, PARALLEL, SERIAL, Z = (f"-XX:+Use{name}GC" for name in ("G1", "Parallel", "Serial", "Z"))
IGNORED = "-XX:+DisableExplicitGC"
# Arrays that outlive one young collection are old.
EARLY_TENURE = "-XX:MaxTenuringThreshold=1"


def limit(name, value):
    return f"-Dorg.bytedeco.javacpp.{name}={value}"


def dropped(*options, heap=128, threads=1, kept=0):
    """The explicit collections and the most megabytes of arrays."""
    options = ["-XX:-UseSerialGC", "-Djava.util.concurrent.ForkJoinPool.common.parallelism=8", *options]
    process = jvm.nativeops().java("Temporaries", str(heap), str(threads), str(kept), options=options)
    assert process.returncode == 0, process.stderr
    return map(int, process.stdout.split())


@pytest.mark.parametrize(
    "options, heap",
    [([G1], 128), ([PARALLEL], 128), ([SERIAL], 128), ([G1, IGNORED], 0), ([G1, limit("maxbytes", 0)], 0)],
)
def test_young_collections_find_temporaries(options, heap):
    explicit, peak = dropped(*options, heap=heap)
    assert explicit == 0 and peak < 500


@pytest.mark.parametrize("options", [[Z], [Z, IGNORED]])
def test_a_collector_without_an_eden_is_started(options):
    explicit, peak = dropped(*options, limit("maxbytes", "512M"))
    assert explicit > 0 and peak < 600


@pytest.mark.parametrize("options", [[], [IGNORED]])
def test_arrays_that_die_old_go_before_maxbytes(options):
    explicit, peak = dropped(SERIAL, "-Xmn32m", EARLY_TENURE, limit("maxbytes", "512M"), *options, kept=150)
    assert 0 < explicit < 10 and peak < 600


@pytest.mark.parametrize("heap", [0, 128])
def test_busy_threads_near_a_limit_are_not_refused(heap):
    _, peak = dropped(G1, "-Dlimit=100", heap=heap, threads=8, kept=9)
    assert 80 <= peak <= 101
