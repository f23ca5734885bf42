"""`repository.py VERSION JAVA OUT FOLDER...` writes a Maven repository to OUT.

JAVA has the jars that Maven has built, and each FOLDER is named for a platform and has its libraries. The main jar gets
those of all platforms, and each platform a jar of its own, with its name for a classifier.
"""

from __future__ import annotations

import hashlib
import shutil
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ARTIFACT = "nd4j-nativeops"
SUFFIXES = (".so", ".dylib", ".dll")
METADATA = """\
<metadata>
  <groupId>dev.nativeops</groupId>
  <artifactId>nd4j-nativeops</artifactId>
  <versioning><release>{0}</release><versions><version>{0}</version></versions></versioning>
</metadata>
"""


def write_jar(path: Path, built: Path, folders: list[Path]) -> None:
    with zipfile.ZipFile(built) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as jar:
        for entry in source.infolist():
            if not entry.filename.startswith(("dev/nativeops/linux-", "dev/nativeops/macosx-", "META-INF/NOTICES")):
                jar.writestr(entry, source.read(entry))
        jar.write(folders[0] / "NOTICES.txt", "META-INF/NOTICES.txt")
        for folder in folders:
            for library in sorted(folder.iterdir()):
                if library.suffix in SUFFIXES and library.stem.endswith("nativeops"):
                    jar.write(library, f"dev/nativeops/{folder.name}/{library.name}")


def write(version: str, java: Path, out: Path, folders: list[Path]) -> None:
    home = out / "dev/nativeops" / ARTIFACT
    shutil.rmtree(home, ignore_errors=True)
    (home / version).mkdir(parents=True)
    stem = home / version / f"{ARTIFACT}-{version}"
    write_jar(Path(f"{stem}.jar"), java / f"{ARTIFACT}.jar", folders)
    for folder in folders:
        write_jar(Path(f"{stem}-{folder.name}.jar"), java / f"{ARTIFACT}.jar", [folder])
    for kind in "sources", "javadoc":
        shutil.copy(java / f"{ARTIFACT}-{kind}.jar", f"{stem}-{kind}.jar")
    shutil.copy(ROOT / "bindings/java/pom.xml", f"{stem}.pom")
    (home / "maven-metadata.xml").write_text(METADATA.format(version))
    for file in [path for path in home.rglob("*") if path.is_file()]:
        for kind in "md5", "sha1", "sha256":
            Path(f"{file}.{kind}").write_text(hashlib.new(kind, file.read_bytes()).hexdigest())


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), list(map(Path, sys.argv[4:])))
