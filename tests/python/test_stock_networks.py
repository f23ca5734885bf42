"""Networks that stock has saved give its answers: compiled in Java, and loaded without a JVM."""

import numpy as np
import pytest

import jvm
import nativeops as nd

pytestmark = pytest.mark.stock


@pytest.fixture(scope="module")
def networks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("networks")
    outcomes = jvm.stock().outcomes("Networks", folder, "save", folder)
    assert len(outcomes) > 200 and not [text for text in outcomes.values() if isinstance(text, str)]
    return folder, outcomes


def differences(theirs, ours):
    return {label: text for label in theirs if (text := jvm.difference(theirs[label], ours[label], jvm.CHAINED))}


def test_compiled_in_java(networks):
    folder, theirs = networks
    assert differences(theirs, jvm.nativeops().outcomes("Networks", folder, "compile", folder)) == {}


def test_loaded_in_python(networks):
    def outputs(folder):
        inputs = {path.stem: nd.load(path) for path in folder.glob("*.bin")}
        return [np.asarray(output) for output in nd.Model(folder / "model.zip").run(inputs).values()]

    folder, theirs = networks
    assert differences(theirs, {label: outputs(folder / label) for label in theirs}) == {}


def test_graphs_that_stock_has_saved(tmp_path):
    theirs = jvm.stock().outcomes("SavedGraphs", tmp_path, "write", tmp_path)
    assert len(theirs) > 10 and not [text for text in theirs.values() if isinstance(text, str)]
    ours = {label: [np.asarray(nd.Model(tmp_path / f"{label}.fb", outputs=["y"]).run({})["y"])] for label in theirs}
    assert differences(theirs, ours) == {}
