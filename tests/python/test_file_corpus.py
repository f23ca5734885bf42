"""The acceptance corpus and other projects' files, through the nd_ and the NativeOps functions."""

import csv
import hashlib
import itertools
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import nativeops as nd
from abi import SHARED, NativeError, c
from numpy_files import Map, as_numpy, assert_same, from_file, from_record

pytestmark = [pytest.mark.shared, pytest.mark.filterwarnings("ignore:Reading `.npy`")]

NO_MEMBER = "-"
REFUSED_PUBLIC = {"objarr": "pickle", "structured": "structured", "stable-loc-scale": "structured"}


def through_nd(path, member, dtype):
    return as_numpy(nd.load(path) if member == NO_MEMBER else nd.Archive(path)[member], dtype)


def through_mapping(path, member, dtype):
    return as_numpy(nd.load(path, mapped=True), dtype) if member == NO_MEMBER else through_nd(path, member, dtype)


def through_nativeops(path, member, dtype):
    if member != NO_MEMBER:
        return Map(path).load(member, dtype)
    if np.dtype(dtype).kind not in "SU":
        return from_file(path)
    image = c.numpyFromFile(bytes(path))
    array = from_record(c.loadNpyFromHeader(image), dtype)
    c.releaseNumpy(image)
    return array


every_route = pytest.mark.parametrize("route", [through_nd, through_mapping, through_nativeops])


def assert_refused(word, route, path, member):
    with pytest.raises((nd.Error, NativeError)) as refusal:
        route(path, member, "f8")
    assert word in str(refusal.value).replace(str(path), "").lower(), path


def loaded(route, path, member, dtype):
    """What `route` gives, or None if that is NativeOps and it rightly refuses complex numbers."""
    if route is through_nativeops and np.dtype(dtype).kind == "c":
        return assert_refused("nd4j has no such type", route, path, member)
    return route(path, member, dtype)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    subprocess.run([sys.executable, SHARED / "npy/make_corpus.py", folder], check=True)
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) > 500
    return [(folder / file, list(group)) for file, group in itertools.groupby(rows, lambda row: row["file"])]


@every_route
def test_every_row_of_the_manifest(corpus, route):
    for path, rows in corpus:
        for row in rows:
            if row["verdict"] == "refuse":
                assert_refused(row["expect"], route, path, row["member"])
            elif row["dtype"] != "-" and (array := loaded(route, path, row["member"], row["dtype"])) is not None:
                assert array.dtype == row["dtype"], row
                assert f"[{','.join(map(str, array.shape))}]" == row["shape"], row
                assert hashlib.sha256(array.tobytes()).hexdigest() == row["expect"], row


def test_archives_list_their_arrays_in_order(corpus):
    for path, rows in corpus:
        if rows[0]["member"] != NO_MEMBER or rows[0]["expect"] == "-":
            names = [row["member"] for row in rows if row["member"] != NO_MEMBER]
            assert list(nd.Archive(path)) == Map(path).names == names, path


@every_route
def test_every_public_file(route):
    paths = sorted((SHARED / "npy/public").glob("*.np[yz]"))
    assert paths
    for path in paths:
        members = np.load(path).files if zipfile.is_zipfile(path) else [NO_MEMBER]
        assert members == [NO_MEMBER] or list(nd.Archive(path)) == members
        word = next((word for part, word in REFUSED_PUBLIC.items() if part in path.name), None)
        for member in members:
            if word:
                assert_refused(word, route, path, member)
                continue
            expected = np.load(path) if member == NO_MEMBER else np.load(path)[member]
            if (array := loaded(route, path, member, expected.dtype)) is not None:
                assert_same(array, expected)
