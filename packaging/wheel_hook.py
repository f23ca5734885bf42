"""The build hook that puts the library into the wheel.

`make release` sets NATIVEOPS_WHEEL_STAGE to a folder with a library that is built already, and NATIVEOPS_WHEEL_PLATFORM
to its tag. Otherwise Cargo builds one for this machine.
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The oldest macOS that the library is built for.
MACOS = "11.0"


def tag_of(system: str, machine: str) -> str:
    """The tag for a `sysconfig` platform. On macOS that tells how Python was built, and not our library."""
    tag = f"macosx_{MACOS}_{machine}" if system.startswith("macosx") else system
    return tag.replace("-", "_").replace(".", "_")


def library_of(tag: str) -> str:
    return {"mac": "libnativeops.dylib", "win": "nativeops.dll"}.get(tag[:3], "libnativeops.so")


def build(root: Path) -> Path:
    """The folder with the library and its notices."""
    cargo = os.environ.get("CARGO", "cargo")
    if not shutil.which(cargo):
        raise RuntimeError(f"building nativeops needs Rust, but `{cargo}` was not found; install it, or use a wheel")
    target = root / os.environ.get("CARGO_TARGET_DIR", "target")
    command = [cargo, "build", "--release", "--locked", f"--target-dir={target}"]
    oldest = {"MACOSX_DEPLOYMENT_TARGET": MACOS} if sys.platform == "darwin" else {}
    subprocess.run(command, cwd=root, env=os.environ | oldest, check=True)
    notices = target / "release/NOTICES.txt"
    if not notices.exists() or notices.stat().st_mtime < (root / "Cargo.lock").stat().st_mtime:
        notices.write_bytes(subprocess.check_output([sys.executable, root / "packaging/notices.py"]))
    return notices.parent


# pip takes the newest hatchling, so this does not rely on the number of its type parameters.
class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        folder = Path(os.environ.get("NATIVEOPS_WHEEL_STAGE") or build(Path(self.root)))
        # An editable install finds the library in the checkout.
        if version == "editable":
            return
        tag = os.environ.get("NATIVEOPS_WHEEL_PLATFORM") or tag_of(sysconfig.get_platform(), platform.machine())
        build_data["tag"] = f"py3-none-{tag}"
        build_data["pure_python"] = False
        build_data["force_include"][str(folder / library_of(tag))] = f"nativeops/{library_of(tag)}"
        build_data["extra_metadata"][str(folder / "NOTICES.txt")] = "NOTICES.txt"
