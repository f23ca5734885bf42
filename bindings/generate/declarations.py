"""The library's declarations of its ops, as `nd_op_declarations` gives them."""

from __future__ import annotations

import ctypes
import json
import os
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Input:
    name: str
    is_optional: bool
    is_list: bool


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    # In JSON; empty if the parameter is required.
    shown_default: str
    rust_type: str
    doc: str

    @property
    def is_required(self) -> bool:
        return not self.shown_default

    @property
    def default(self) -> Any:
        return json.loads(self.shown_default)

    @property
    def is_optional(self) -> bool:
        return self.shown_default == "null"

    @property
    def choices(self) -> list[str]:
        return self.kind.removeprefix("one of ").split(", ") if self.kind.startswith("one of ") else []

    @property
    def choice_path(self) -> str:
        """The path of its enum."""
        return str(re.findall(r"nativeops::[\w:]+", self.rust_type)[0])


@dataclass
class Op:
    form: str
    signature: str
    positional: int
    rust_type: str
    doc: str
    parameters: list[Parameter] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def inputs(self) -> list[Input]:
        names = filter(None, re.findall(r"\((.*)\)", self.signature)[0].split(", "))
        return [Input(name.rstrip("?."), name.endswith("?"), name.endswith("..")) for name in names]

    @property
    def outputs(self) -> list[str]:
        return self.signature.partition(" -> ")[2].split(", ")

    @property
    def gives_list(self) -> bool:
        return self.signature.endswith("..")

    @property
    def takes_options(self) -> bool:
        """Whether C++ and Rust take its parameters as one struct."""
        return self.positional == 0 and len(self.parameters) > 3


@dataclass
class Declarations:
    ops: list[Op] = field(default_factory=list)
    # The fields of the lines about ND4J's catalogue.
    named: list[list[str]] = field(default_factory=list)
    numbered: list[list[str]] = field(default_factory=list)

    @property
    def functions(self) -> list[Op]:
        return [op for op in self.ops if op.form != "op"]


def load() -> Declarations:
    """Those of the library at `NATIVEOPS_LIBRARY`."""
    export = ctypes.CDLL(os.environ["NATIVEOPS_LIBRARY"]).nd_op_declarations
    export.restype = ctypes.c_char_p
    found = Declarations()
    for line in export().decode().splitlines():
        kind, *fields = line.split("\t")
        if kind == "parameter":
            found.ops[-1].parameters.append(Parameter(*fields))
        elif kind in ("named", "numbered"):
            getattr(found, kind).append(fields)
        else:
            found.ops.append(Op(kind, fields[0], int(fields[1]), fields[2], fields[3]))
    found.ops.sort(key=lambda op: op.name)
    return found


def wrapped(text: str, prefix: str) -> str:
    """`text` in lines that start with `prefix`."""
    return "".join(f"{line}\n" for line in textwrap.wrap(text, 116, initial_indent=prefix, subsequent_indent=prefix))


def listing(head: str, items: list[str], tail: str, indent: str = "") -> str:
    """A call or a signature: on one line if it fits, and else with a line for each item."""
    line = f"{indent}{head}{', '.join(items)}{tail}\n"
    if len(line) <= 121:
        return line
    return f"{indent}{head}\n" + ",\n".join(f"{indent}    {item}" for item in items) + f"\n{indent}{tail}\n"
