"""Writes what follows from the ops' declarations: the typed functions of each language, and the op reference."""

from __future__ import annotations

from pathlib import Path

import declarations
import for_cpp
import for_python
import for_rust
import onnx_list
import reference

ROOT = Path(__file__).parents[2]


def generated() -> dict[Path, str]:
    found = declarations.load()
    header, models = ROOT / "include/nativeops.hpp", ROOT / "docs/models.md"
    return {
        for_python.PACKAGE / "_functions.py": for_python.functions(found.functions),
        for_python.PACKAGE / "_methods.py": for_python.methods(found.functions),
        ROOT / "include/nativeops_functions.hpp": for_cpp.functions(found.functions),
        header: for_cpp.with_methods(header.read_text(), found.functions),
        ROOT / "src/api/functions.rs": for_rust.functions(found.functions),
        ROOT / "docs/ops.md": reference.page(found),
        models: onnx_list.listed(models.read_text()),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
