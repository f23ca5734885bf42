"""The typed functions and methods of the C++ header."""

from __future__ import annotations

import json

from declarations import Op, Parameter, listing, wrapped

TYPES = {
    "an integer": "int64_t",
    "a count": "int64_t",
    "a seed": "int64_t",
    "a float": "double",
    "a number": "number",
    "true or false": "bool",
    "a text": "std::string",
    "a dtype": "nd_dtype",
    "integers": "ints",
    "floats": "std::vector<double>",
}
# `nd::all` is the whole of an axis, so that reduction is only a method.
TAKEN = {"all"}
KEYWORDS = {"explicit"}


def enumerator(word: str) -> str:
    return word + "_" * (word in KEYWORDS)


def enum_name(parameter: Parameter) -> str:
    name = parameter.choice_path.rpartition("::")[2]
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name).lstrip("_")


def declared(parameter: Parameter, in_struct: bool = False) -> str:
    kind = f"nd::{enum_name(parameter)}" if parameter.choices else TYPES[parameter.kind]
    if parameter.is_required:
        return f"{kind} {parameter.name}" + "{}" * in_struct
    if parameter.is_optional:
        return f"{kind if kind == 'ints' else f'std::optional<{kind}>'} {parameter.name} = {{}}"
    if parameter.choices:
        return f"{kind} {parameter.name} = {kind}::{enumerator(parameter.default)}"
    shown = f"ND_{parameter.default.upper()}" if parameter.kind == "a dtype" else parameter.shown_default
    shown = shown.replace("[", "{").replace("]", "}").replace("Infinity", "std::numeric_limits<double>::infinity()")
    return f"{kind} {parameter.name} = {shown}"


def definition(op: Op, is_method: bool, with_optional_inputs: bool = True) -> str:
    indent = "    " * is_method
    inputs = [each for each in op.inputs if with_optional_inputs or not each.is_optional]
    optional = "" if op.takes_options or any(each.is_required for each in op.parameters) else " = {}"
    signature = [
        f"const std::vector<array> &{each.name}"
        if each.is_list
        else f"const array &{each.name}{optional * each.is_optional}"
        for each in inputs[is_method:]
    ]
    if op.takes_options:
        signature.append(f"const {op.name}_options &options = {{}}")
    else:
        signature += map(declared, op.parameters)
    given = ["*this"] * is_method + [each.name for each in inputs[is_method:]]
    named = ", ".join(f'{{"{each.name}", {"options." * op.takes_options}{each.name}}}' for each in op.parameters)
    arguments = [
        f'"{op.name}"',
        given[0] if inputs and inputs[0].is_list else f"{{{', '.join(given)}}}",
        f"{{{named}}}",
    ]
    # Some platforms' headers define these as macros.
    name = f"({op.name})" if op.name in ("max", "min") else op.name
    count = len(op.outputs)
    result = "std::vector<array>" if op.gives_list else "array" if count == 1 else f"std::array<array, {count}>"
    runner = "nd::call(" if op.gives_list else "array::result_of(" if count == 1 else f"detail::results_of<{count}>("
    about = op.doc + (f" It gives {', '.join(op.outputs)}." if count > 1 else "")
    notes = [] if op.takes_options else [f"`{each.name}`: {each.doc}" for each in op.parameters if each.doc]
    return (
        "".join(wrapped(line, f"{indent}/// ") for line in [about, *notes])
        + listing(
            f"{'inline ' * (not is_method)}{result} {name}(", signature, ") const {" if is_method else ") {", indent
        )
        + listing(f"return {runner}", arguments, ");", indent + "    ")
        + f"{indent}}}\n"
    )


def enums(ops: list[Op]) -> list[str]:
    choices = {enum_name(each): each.choices for op in ops for each in op.parameters if each.choices}
    return [
        f"enum class {name} {{ {', '.join(map(enumerator, words))} }};\n\n"
        f"inline const char *word({name} choice) {{\n"
        f"    constexpr const char *words[] = {{{json.dumps(words)[1:-1]}}};\n"
        '    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";\n}\n'
        for name, words in sorted(choices.items())
    ]


def functions(ops: list[Op]) -> str:
    parts = [
        "// A function for each op that people call by hand; `nativeops.hpp` includes this file.\n"
        "// An optional input may be an empty `array()`. Generated from the ops' declarations by `make reference`.\n"
        "#ifndef NATIVEOPS_FUNCTIONS_HPP\n#define NATIVEOPS_FUNCTIONS_HPP\n\nnamespace nd {\n",
        *enums(ops),
    ]
    for op in (op for op in ops if op.name not in TAKEN):
        if op.takes_options:
            fields = "".join(wrapped(each.doc, "    /// ") + f"    {declared(each, True)};\n" for each in op.parameters)
            parts.append(f"struct {op.name}_options {{\n{fields}}};\n")
            if any(each.is_optional for each in op.inputs):
                parts.append(definition(op, False, with_optional_inputs=False))
        parts.append(definition(op, False))
    return "\n".join([*parts, "} // namespace nd\n\n#endif\n"])


def with_methods(header: str, ops: list[Op]) -> str:
    """`header` with the methods between its two marks."""
    start, end = (
        "    // Generated by `make reference`: from here.\n",
        "    // Generated by `make reference`: to here.\n",
    )
    methods = "\n".join(definition(op, True) for op in ops if op.form == "method")
    return header[: header.index(start)] + f"{start}\n{methods}\n" + header[header.index(end) :]
