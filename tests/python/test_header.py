"""The header against the library's exports and against NativeOps as it is specified."""

import re
import subprocess

import pytest

import interface
from abi import DECLARED, HEADER, LIBRARY, SHARED, declarations


def test_the_library_exports_exactly_what_the_header_declares():
    listing = subprocess.run(["nm", "-D", "--defined-only", LIBRARY], check=True, capture_output=True, text=True)
    assert {line.split()[-1] for line in listing.stdout.splitlines()} == set(DECLARED)


def test_every_function_is_documented():
    assert set(re.findall(r"\*/\n[\w\s*]+?\b(\w+)\(", HEADER)) >= set(DECLARED)


def test_only_nativeops_is_without_the_prefix():
    ours, theirs = map(declarations, HEADER.split("#ifndef ND_NO_NATIVEOPS"))
    assert all(name.startswith("nd_") for name in ours) and not any(name.startswith("nd_") for name in theirs)


@pytest.mark.shared
def test_nativeops_has_the_specified_signatures():
    rows = [line.split("\t") for line in (SHARED / "spec/functions.tsv").read_text().splitlines()[1:]]
    specified = declarations("".join(f"{signature};\n" for _, _, signature, *_ in rows))
    assert {name: types for name, types in DECLARED.items() if not name.startswith("nd_")} == specified


def test_nothing_that_was_released_is_removed_or_changed():
    assert set(interface.listed()) - set(interface.facts()) == set()
    assert interface.unlisted() == [], "run `make header`"
    assert {"constant ND_FLOAT32 = 5", "field nd_info 5: void *data", "type int32_t nd_status"} < set(
        interface.listed()
    )
