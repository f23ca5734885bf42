"""The op reference."""

from __future__ import annotations

from declarations import Declarations, Op, Parameter

INTRODUCTION = """# Ops

Generated from the ops' declarations by `make reference`.

## Typed ops

`nd_call` in C, `nd::call` in C++ and `nativeops.call` in Python run these by name, with named parameters. Those in
**bold** are also functions in C++, Python and Rust. They mean what they do in NumPy, and promote as it does.

An input with `?` is optional, and one with `..` may come many times. Negative axes count from the end, and a reduction
without `axis` spans all. The last column lists the ops of ND4J that come to the op, and where they have its parameters:
`i0`, `i1`, … are the integer arguments, `t0`, … the floating ones, `b0`, … the booleans and `d0` the first dtype.

| Op | Meaning | Parameters | In ND4J |
|---|---|---|---|
"""

OTHERS = """
## ND4J's other named ops

`nd_exec`, `nd::op`, Python's `run` and Rust's `Op::named` take every name of ND4J's on this page, with ND4J's meaning.
Its elementwise ops of two arrays broadcast as in NumPy, and convert `y` to the dtype of `x`; comparisons need equal
dtypes.

| Op | Meaning |
|---|---|
"""

NUMBERED = """
## ND4J's numbered ops

NativeOps calls these by family and number, with the constants in `extraParams`. By name they are `family.Name`, such
as `transform_strict.Mish`, or the short name, and the constants are the floating arguments:

- Elementwise ops broadcast their inputs and compute in the dtype of the first, or in float32 if they need a float.
- Reductions take their axes as the integer arguments (none means all). `b0` keeps those axes, and `b1`, true by
  default, divides a variance by n - 1. Two inputs broadcast, so `[n, 1, d]` against `[m, d]` gives all pairs.
- Random ops take their shape as the integer arguments and their dtype as `d0`, or both from the first input.

A `mode` tests a value v against the comparand c: 0 |v - c| ≤ eps, 1 |v - c| > eps, 2 <, 3 >, 4 ≤, 5 ≥, 6 |v| < c,
7 |v| > c, 8 infinite, 9 NaN, 10 equal, 11 unequal, 12 |v| ≥ c, 13 |v| ≤ c, 14 finite, 15 not finite.

| Name | Family and number | Short name | Constants |
|---|---|---|---|
"""


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def described(parameter: Parameter) -> str:
    default = "" if parameter.is_required or parameter.is_optional else " = " + parameter.shown_default.strip('"')
    kind = parameter.kind + ", optional" * parameter.is_optional
    is_plain = default and not parameter.choices and parameter.kind != "a float"
    return (
        f"`{parameter.name}{default}`" + f" ({kind})" * (not is_plain) + (f": {parameter.doc}" if parameter.doc else "")
    )


def named(name: str, synonyms: str) -> str:
    return f"`{name}`" + (f" ({synonyms})" if synonyms else "")


def typed(op: Op, entries: list[list[str]]) -> str:
    signature = f"`{op.signature}`" if op.form == "op" else f"**`{op.signature}`**"
    theirs = [named(name, synonyms) + (f": {doc}" if doc else "") for name, synonyms, *_, doc in entries]
    return row(signature, op.doc, "<br>".join(map(described, op.parameters)), "<br>".join(theirs))


def page(declarations: Declarations) -> str:
    entries = sorted(declarations.named, key=lambda fields: fields[0].lower())
    text = INTRODUCTION + "".join(typed(op, [e for e in entries if e[2] == op.name]) for op in declarations.ops)
    text += OTHERS
    listed = {op.name for op in declarations.ops}
    for name, synonyms, op, *_, doc in entries:
        forward = name.removesuffix("_bp").removesuffix("_grad")
        gradient = f"The gradient of `{forward}`, from its inputs and dy. " * (forward != name)
        text += row(named(name, synonyms), (gradient + doc).strip()) * (op not in listed)
    # One row for all the families that have a name with the same constants.
    rows: dict[tuple[str, str, bool], list[list[str]]] = {}
    for name, place, short, constants in declarations.numbered:
        rows.setdefault((name, constants, "reduce" in place), []).append([place, short])
    text += NUMBERED
    for (name, constants, _), places in rows.items():
        text += row(name, ", ".join(place for place, _ in places), "".join(short for _, short in places), constants)
    return text
