"""The typed functions and methods of the Python package."""

from __future__ import annotations

import re
from pathlib import Path

from declarations import Op, Parameter, listing, wrapped

PACKAGE = Path(__file__).parents[1] / "python/nativeops"
HEAD = '''"""{about} Generated from the ops' declarations by `make reference`."""

from __future__ import annotations

'''
TYPES = {
    "an integer": "int",
    "a count": "int",
    "a seed": "int",
    "a float": "float",
    "a number": "float",
    "true or false": "bool",
    "a text": "str",
    "a dtype": "DTypeLike",
    "integers": "Shape",
    "floats": "float | Sequence[float]",
}
# NumPy's other names for the standard's functions.
ALIASES = {
    "absolute": "abs",
    "amax": "max",
    "amin": "min",
    **{f"arc{name}": f"a{name}" for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")},
    "conjugate": "conj",
    "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift",
    "mod": "remainder",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
    "true_divide": "divide",
}


def written_by_hand(pattern: str, *modules: str) -> set[str]:
    return {name for module in modules for name in re.findall(pattern, (PACKAGE / module).read_text(), re.M)}


def natural(name: str) -> list[str]:
    """A key that puts "log2" before "log10", as the linter wants."""
    return [part.zfill(3) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def declared(parameter: Parameter) -> str:
    kind = f"Literal{parameter.choices}".replace("'", '"') if parameter.choices else TYPES[parameter.kind]
    if parameter.is_required:
        return f"{parameter.name}: {kind}"
    default = tuple(parameter.default) if isinstance(parameter.default, list) else parameter.default
    shown = re.sub(r"^(-?inf)$", r"float('\1')", repr(default)).replace("'", '"')
    return f"{parameter.name}: {kind}{' | None' * parameter.is_optional} = {shown}"


def result_class(op: Op) -> str:
    return op.name.title().replace("_", "") + "Result"


def definition(op: Op, is_method: bool) -> str:
    indent = "    " * is_method
    inputs = op.inputs[is_method:]
    has_one = len(op.outputs) == 1 and not op.gives_list
    kinds = {(False, False): "Input", (True, False): "Input | None = None", (False, True): "Sequence[Input]"}
    keywords = [declared(each) for each in op.parameters[op.positional :]] + ["out: Output = None"] * has_one
    signature = [
        *["self"] * is_method,
        *(f"{each.name}: {kinds[each.is_optional, each.is_list]}" for each in inputs),
        *map(declared, op.parameters[: op.positional]),
        *(["*", *keywords] if keywords else []),
    ]
    result = "Array" if has_one else "tuple[Array, ...]" if op.gives_list else result_class(op)
    text = listing(f"def {op.name}(", signature, f") -> {result}:", indent)
    notes = "".join(wrapped(f"{each.name}: {each.doc}", f"{indent}    ") for each in op.parameters if each.doc)
    doc = wrapped(f'"""{op.doc}', f"{indent}    ") + (f"\n{notes}" if notes else "")
    text += doc + f'{indent}    """\n' if doc.count("\n") > 1 else doc[:-1] + '"""\n'

    given = ["*" * each.is_list + each.name for each in inputs]
    values = {p.name: f"code_or_none({p.name})" if p.kind == "a dtype" else p.name for p in op.parameters}
    if has_one:
        arguments = [f'"{op.name}"', *given, *(f"{name}={value}" for name, value in values.items()), "out=out"]
        return text + listing(f"return {'self._apply' if is_method else 'call_one'}(", arguments, ")", indent + "    ")
    named = "{" + ", ".join(f'"{name}": {value}' for name, value in values.items()) + "}"
    arguments = [
        "None" if op.gives_list else str(len(op.outputs)),
        f'"{op.name}"',
        f"[{', '.join(given)}]",
        "[]",
        named,
    ]
    return text + listing(f"return {'tuple(' if op.gives_list else result + '(*'}call_for(", arguments, "))", "    ")


def functions(ops: list[Op]) -> str:
    by_hand = written_by_hand(r"^def (\w+)", "creation.py", "manipulation.py", "linalg.py")
    ops = [op for op in ops if op.name not in by_hand]
    names = sorted([*(op.name for op in ops), *ALIASES], key=natural)
    parts = [
        HEAD.format(about="A function for each op that people call by hand.")
        + "from collections.abc import Sequence\nfrom typing import Literal, NamedTuple\n\n"
        + "from numpy.typing import DTypeLike\n\n"
        + "from ._array import Array, Input, Output, Shape, call_for, call_one\nfrom .dtypes import code_or_none\n\n"
        + "__all__ = [\n"
        + "".join(f'    "{name}",\n' for name in names)
        + "]\n"
    ]
    for op in ops:
        if len(op.outputs) > 1:
            fields = "".join(f"    {name}: Array\n" for name in op.outputs)
            parts.append(f'class {result_class(op)}(NamedTuple):\n    """What `{op.name}` gives."""\n\n{fields}')
        parts.append(definition(op, False))
    return "\n\n".join([*parts, "".join(f"{alias} = {name}\n" for alias, name in sorted(ALIASES.items()))])


def methods(ops: list[Op]) -> str:
    by_hand = written_by_hand(r"^    def (\w+)", "_array.py")
    base = """from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike

from .dtypes import code_or_none

if TYPE_CHECKING:
    from ._array import Array, Input, Output, Shape


class Methods:
    \"\"\"A base of `Array`.\"\"\"

    __slots__ = ()

    def _apply(self, op: str, *inputs: Any, **arguments: Any) -> Array:
        raise NotImplementedError
"""
    chosen = [op for op in ops if op.form == "method" and op.name not in by_hand]
    return "\n".join(
        [HEAD.format(about="The ops that are methods of an array.") + base, *(definition(op, True) for op in chosen)]
    )
