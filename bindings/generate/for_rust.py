"""The typed functions and methods of the Rust API."""

from __future__ import annotations

from declarations import Op, Parameter, listing, wrapped

TYPES = {
    "an integer": "i64",
    "a count": "usize",
    "a float": "f64",
    "true or false": "bool",
    "a dtype": "DType",
}


def last(path: str) -> str:
    return path.rpartition("::")[2]


def argument(parameter: Parameter) -> tuple[str, str]:
    """Its type in a function, and the field that it sets."""
    name = parameter.name
    if parameter.kind == "integers":
        return (
            ("impl AxisList", f"{name}: {name}.listed()")
            if parameter.is_optional
            else ("&[i64]", f"{name}: {name}.into()")
        )
    if parameter.kind == "a number":
        return "impl Value", f"{name}: number({name})?"
    kind = f"options::{last(parameter.choice_path)}" if parameter.choices else TYPES[parameter.kind]
    return f"Option<{kind}>" if parameter.is_optional else kind, name


def definition(op: Op, is_method: bool) -> str:
    indent = "    " * is_method
    inputs = op.inputs[is_method:]
    kinds = {(False, False): "impl Operand", (True, False): "impl Operand", (False, True): "&[&NdArray]"}
    signature = ["&self"] * is_method + [f"{each.name}: {kinds[each.is_optional, each.is_list]}" for each in inputs]
    typed = f"options::{last(op.rust_type)}"
    if not op.rust_type:
        value = f"&ops::pointwise::functions::{op.name.upper()}"
    elif op.takes_options:
        signature.append(f"options: &{typed}")
        value = "options"
    else:
        positional = {each.name: argument(each) for each in op.parameters[: op.positional]}
        signature += [f"{name}: {kind}" for name, (kind, _) in positional.items()]
        fields = [field for _, field in positional.values()] + ["..Default::default()"] * (
            len(op.parameters) > op.positional
        )
        value = f"&{typed} {{ {', '.join(fields)} }}" if fields else f"&{typed} {{}}"
    given = ["self"] * is_method + [f"&{each.name}" for each in inputs]
    operands = f"&listed({inputs[0].name})" if inputs and inputs[0].is_list else f"&[{', '.join(given)}]"
    count = len(op.outputs)
    result = "Vec<NdArray>" if op.gives_list else "NdArray" if count == 1 else f"[NdArray; {count}]"
    runner = "run(" if op.gives_list else "run_one(" if count == 1 else "run_for("
    about = op.doc + (f" It gives {', '.join(op.outputs)}." if count > 1 else "")
    about += "".join(f" `{each.name}` may be `None`." for each in inputs if each.is_optional)
    if len(op.parameters) > op.positional and not op.takes_options:
        about += f" [`{typed}`] has further parameters."
    return (
        wrapped(about, f"{indent}/// ")
        + listing(f"pub fn {'r#' * (op.name == 'where')}{op.name}(", signature, f") -> Result<{result}> {{", indent)
        + listing(runner, [value, operands], ")", indent + "    ")
        + f"{indent}}}\n"
    )


def functions(ops: list[Op]) -> str:
    paths = {op.rust_type for op in ops if op.rust_type}
    paths |= {each.choice_path for op in ops for each in op.parameters if each.choices}
    exports = "".join(f"    pub use {path.replace('nativeops', 'crate', 1)};\n" for path in sorted(paths))
    head = (
        "//! A function for each op that people call by hand.\n"
        "//! Generated from the ops' declarations by `make reference`.\n\n"
        "use super::call::{listed, number, run_for, run_one};\nuse super::{AxisList, NdArray, Operand, Value, run};\n"
        "use crate::error::Result;\nuse crate::ops;\n\n"
        "/// The ops with all of their parameters, for [`run`].\npub mod options {\n"
        f"{exports}    pub use crate::ops::{{Floats, Ints}};\n}}\n"
    )
    methods = "\n".join(definition(op, True) for op in ops if op.form == "method")
    return "\n".join([head, *(definition(op, False) for op in ops), f"impl NdArray {{\n{methods}}}\n"])
