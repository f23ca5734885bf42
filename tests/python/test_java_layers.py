"""A package of the Java backend names only those below it."""

import re

from abi import ROOT

BACKEND = ROOT / "bindings/java/src/main/java/dev/nativeops/nd4j"
# From the bottom up. The last is the package that holds the others.
LAYERS = ["memory", "shapes", "repairs", "execution", "arrays", "blas", "files", "graphs", "dl4j", "nd4j"]


def test_imports_run_one_way():
    edges = {
        (path.parent.name, named or "nd4j")
        for path in BACKEND.rglob("*.java")
        for named in re.findall(r"dev\.nativeops\.nd4j\.(?:([a-z]\w+)\.)?[A-Z]", path.read_text())
    }
    assert ("arrays", "memory") in edges
    assert [edge for edge in edges if LAYERS.index(edge[0]) < LAYERS.index(edge[1])] == []
