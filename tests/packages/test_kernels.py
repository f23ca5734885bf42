"""The release build keeps each tile of a product in registers, at levels that this machine cannot run too."""

import os
import platform
import re
import subprocess

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86-64 code")

INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t(\S+) *(.*)$", re.M)
MOVES = ("vmov", "vbroadcast")


def innermost_loops(function):
    """The instructions of each loop that has no other jump."""
    body = []
    for address, name, operands in INSTRUCTION.findall(function):
        body.append((int(address, 16), name, operands))
        if name.startswith(("j", "call", "ret")):
            target = re.match(r"[0-9a-f]+ ", operands)
            if name.startswith("j") and target and body[0][0] <= int(target[0], 16) <= body[-1][0]:
                yield [(name, operands) for at, name, operands in body if at >= int(target[0], 16)]
            body = []


def tiles(library):
    """The loops that broadcast elements and do no vector arithmetic but fused multiply-adds."""
    code = subprocess.run(["objdump", "-dC", "--no-show-raw-insn", library], capture_output=True, text=True, check=True)
    for function in code.stdout.split("\n\n"):
        if "fearless_simd" in function.partition("\n")[0]:
            for loop in innermost_loops(function):
                names = [name for name, _ in loop if name.startswith("v")]
                products = sum(name.startswith("vfmadd") for name in names)
                others = sum(not name.startswith(MOVES) for name in names) - products
                if products >= 12 and others == 0 and sum(name.startswith("vbroadcast") for name in names) >= 4:
                    yield products, loop


def test_no_tile_spills():
    found = list(tiles(os.environ["NATIVEOPS_LIBRARY"]))
    kinds = {(products, "zmm" if "zmm" in str(loop) else "ymm") for products, loop in found}
    assert {(12, "ymm"), (48, "ymm"), (24, "zmm"), (96, "zmm")} <= kinds
    spills = [loop for _, loop in found if any("%rsp" in operands for _, operands in loop)]
    assert not spills, "\n".join(map(" ".join, spills[0]))
