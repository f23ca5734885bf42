"""Files pass between nativeops' Java backend on one side, and stock or NumPy on the other."""

import numpy as np
import pytest

import jvm
from abi import ALL, bfloat16
from layouts import as_dtype, sample

pytestmark = pytest.mark.stock


@pytest.mark.parametrize("sides", [(jvm.stock, jvm.nativeops), (jvm.nativeops, jvm.stock)], ids=["from", "to"])
def test_arrays_and_models_carry_over(sides, tmp_path):
    written, read = (
        side().outcomes("Interchange", tmp_path, role, tmp_path)
        for side, role in zip(sides, ("write", "read"), strict=True)
    )
    assert {label: outcome for label, outcome in [*written.items(), *read.items()] if isinstance(outcome, str)} == {}
    assert {"network", "graph"} < set(written) == set(read)
    for label in written:
        assert jvm.difference(written[label], read[label], {} if "exact" in label else jvm.TOLERANCE) is None, label


def test_numpy_files_through_every_entry_point(tmp_path):
    arrays = {f"{dtype}.npy": as_dtype(sample(3, 4, 2), dtype) for dtype in ALL if dtype != bfloat16}
    arrays |= {
        "fortran.npy": np.asfortranarray(sample(3, 4, 2)),
        "big-endian.npy": sample(5).astype(">f4"),
        "scalar.npy": np.array(2**62 + 1),
        "no rows.npy": np.zeros((0, 3), "i2"),
        "données 数据.npy": np.asfortranarray([["été", ""], ["数据", "a"]]),
    }
    members = {"été/数据": np.asfortranarray(sample(2, 3)), "flags": np.array([True, False])}
    given, saved = tmp_path / "given", tmp_path / "saved"
    given.mkdir(), saved.mkdir()
    for name, array in {**arrays, "complex.npy": np.array([1j]), "cut.npy": sample(9)}.items():
        np.save(given / name, array)
    (given / "cut.npy").write_bytes((given / "cut.npy").read_bytes()[:-1])
    np.savez(given / "stored.npz", **members)
    np.savez_compressed(given / "deflated.npz", **members)

    loaded = jvm.nativeops().outcomes("NumpyFiles", tmp_path, given, saved)
    for name, array in arrays.items():
        assert len(loaded[name]) == 6, loaded[name]
        for found in [*loaded[name], np.load(saved / name)]:
            assert (found.shape, found.tolist()) == (array.shape, array.tolist()), name
            assert array.dtype.kind == "U" or found.dtype == array.dtype.newbyteorder("="), name
    for name in ("stored.npz", "deflated.npz"):
        assert [x.tolist() for x in loaded[name]] == [*(x.tolist() for x in members.values()), list(members)]
    assert "complex.npy holds complex numbers" in loaded["complex.npy"]
    assert "cut.npy: truncated" in loaded["cut.npy"]
