"""The build hook that puts the library into the wheel.

`make release` sets NATIVEOPS_WHEEL_STAGE to a folder with a library that is built already, and NATIVEOPS_WHEEL_PLATFORM
to its tag. Otherwise Cargo builds one for this machine.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARY = {"darwin": "libnativeops.dylib", "win32": "nativeops.dll"}.get(sys.platform, "libnativeops.so")


def build(root: Path) -> Path:
    """The folder with the library and its notices."""
    cargo = os.environ.get("CARGO", "cargo")
    if not shutil.which(cargo):
        raise RuntimeError(f"building nativeops needs Rust, but `{cargo}` was not found; install it, or use a wheel")
    target = root / os.environ.get("CARGO_TARGET_DIR", "target")
    subprocess.run([cargo, "build", "--release", "--locked", f"--target-dir={target}"], cwd=root, check=True)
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
        here = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{os.environ.get('NATIVEOPS_WHEEL_PLATFORM', here)}"
        build_data["pure_python"] = False
        build_data["force_include"][str(folder / LIBRARY)] = f"nativeops/{LIBRARY}"
        build_data["extra_metadata"][str(folder / "NOTICES.txt")] = "NOTICES.txt"
