"""What `make release` has put in dist/, and the means to run it here."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from job import run

from abi import ROOT

PORTABLE = ROOT / "target/portable"
WHEELS = {
    "linux-x86_64": "manylinux_2_17_x86_64",
    "linux-x86_64-musl": "musllinux_1_2_x86_64",
    "linux-arm64": "manylinux_2_17_aarch64",
    "windows-x86_64": "win_amd64",
    "macosx-arm64": "macosx_11_0_arm64",
    "macosx-x86_64": "macosx_11_0_x86_64",
}
# Wine is told to have no display and no installer for .NET.
WINE = {
    "WINEPREFIX": PORTABLE / "wine",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
    "LC_ALL": "C.UTF-8",
}


def only(pattern):
    (path,) = (ROOT / "dist").glob(pattern)
    return path


def jar(platform=None):
    return only(f"maven/dev/nativeops/*/*/nd4j-nativeops-*[0-9].[0-9]{f'-{platform}' if platform else ''}.jar")


def binaries(platform, folder):
    """The library and the glue of the platform's jar, and the library of its wheel."""
    for package in jar(platform), only(f"*-{WHEELS[platform]}.whl"):
        zipfile.ZipFile(package).extractall(folder)
    found = [path for path in folder.rglob("*") if path.suffix in (".so", ".dylib", ".dll")]
    assert len(found) == 3
    return found


def c_package(platform, folder):
    shutil.unpack_archive(only(f"nativeops-*-{platform}.{'zip' if 'windows' in platform else 'tar.gz'}"), folder)
    return next(folder.iterdir()).rename(folder / "prefix")


def compiled(platform, source, prefix, *options):
    """A program beside the package, linked against it."""
    compiler = PORTABLE / f"zig/{platform}-{'cc' if source.suffix == '.c' else 'c++'}"
    program = prefix.parent / (source.stem + ".exe" * ("windows" in platform))
    linking = [] if source.stem == "loading" else [f"-L{prefix}/lib", "-lnativeops"]
    run(compiler, "-O1", f"-I{prefix}/include", source, *linking, *options, "-o", program)
    return program


def prepare_wine():
    """Wine 8 lacks the library from which Rust takes random numbers."""
    library = WINE["WINEPREFIX"] / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        # Its server outlives the command, and would hold a pipe open.
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        subprocess.run(["wineboot"], env=os.environ | WINE, check=True, **quiet)
    if not library.exists():
        run(PORTABLE / "zig/windows-x86_64-cc", "-shared", Path(__file__).with_name("wine") / "random.c", "-o", library)
