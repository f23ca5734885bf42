"""Prints the licences of the crates that are linked into the library. The arguments go to Cargo."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.I)
PREFACE = """\
nativeops is under the Apache License 2.0: see LICENSE. It contains the Rust standard library (MIT OR Apache-2.0)
and the crates below, whose licence texts follow. Portable builds also contain LLVM's libunwind, and their JNI glue
LLVM's libc++ (Apache-2.0 WITH LLVM-exception); other JNI glue contains libstdc++ (GPL-3.0 WITH GCC-exception-3.1).
Builds for Windows contain the start-up code of mingw-w64 (ZPL-2.1 and public domain).
"""


def cargo(*arguments: str) -> str:
    command = [os.environ.get("CARGO", "cargo"), *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def notices(options: list[str]) -> str:
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}", *options)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    features = [option for option in options if option != "--target=all"]
    platform = ["--filter-platform=host-tuple"] if features == options else []
    packages = json.loads(cargo("metadata", "--format-version=1", *platform, *features))["packages"]
    lines, users = [PREFACE], defaultdict(list)
    for package in packages:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            authors = ", ".join(re.sub(r" *<.*>", "", author) for author in package["authors"])
            lines.append(f"{package['name']} {package['version']}: {package['license']}{authors and '; by '}{authors}")
            for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
                if file.is_file() and LICENCE_FILE.match(file.name):
                    users[file.read_text("utf-8", "replace").strip()].append(package["name"])
    lines += [f"\n{'=' * 80}\n{', '.join(names)}\n{'=' * 80}\n\n{text}" for text, names in users.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(notices(sys.argv[1:]).encode())
