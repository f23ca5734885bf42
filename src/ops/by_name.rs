//! Calls of typed ops by name, with named arguments.

use std::collections::HashMap;
use std::fmt::Write;

use once_cell::race::OnceBox;

use super::parameter::Arguments;
use super::{Declaration, Goal, Operation, Outlines, declarations, execute, promotion};
use crate::array::Array;
use crate::error::{Result, Within, ensure, error, fail};

/// The op called `name`, if there is one.
pub fn find(name: &str) -> Option<&'static Declaration> {
    static NAMES: OnceBox<HashMap<&str, &Declaration>> = OnceBox::new();
    NAMES.get_or_init(|| Box::new(declarations().map(|op| (op.name(), op)).collect())).get(name).copied()
}

/// [`find`], or an error.
pub fn declared(name: &str) -> Result<&'static Declaration> {
    find(name).ok_or_else(|| error!(Argument, "unknown op \"{name}\""))
}

/// Inputs as a surface gives them.
pub struct Operands<'a> {
    pub arrays: &'a mut [Array],
    /// Which of them stand for literals of the caller's language.
    pub literals: &'a [bool],
}

/// Runs the declared op with these arguments.
pub fn call(op: &Declaration, operands: Operands<'_>, arguments: &Arguments<'_>, goal: Goal<'_>) -> Result<Outlines> {
    check_names(op, arguments).within(op.name())?;
    let Some(build) = op.build else { fail!(Unsupported, "{} cannot be called by name", op.name()) };
    let Operands { arrays, literals } = operands;
    build(arguments, &mut |op| run(op, Operands { arrays, literals }, goal)).map_err(|error| error.within(op.name()))
}

/// Runs `op` once the literals among the `operands` have their dtypes.
pub fn run(op: &dyn Operation, operands: Operands<'_>, goal: Goal<'_>) -> Result<Outlines> {
    op.declaration().check_present(operands.arrays)?;
    promotion::settle_literals(op.declaration(), operands.arrays, operands.literals)?;
    execute(op, operands.arrays, goal)
}

fn check_names(op: &Declaration, arguments: &Arguments<'_>) -> Result<()> {
    for (index, (name, _)) in arguments.0.iter().enumerate() {
        if op.parameters.iter().all(|parameter| parameter.name != *name) {
            let known: Vec<_> = op.parameters.iter().map(|parameter| parameter.name).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            fail!(Argument, "unknown argument \"{name}\"; it takes {known}");
        }
        ensure!(arguments.0[..index].iter().all(|(earlier, _)| earlier != name), Argument, "{name} is given twice");
    }
    Ok(())
}

/// Every declaration, as `nd_op_declarations` describes the text.
pub fn listing() -> String {
    let mut text = String::new();
    for op in declarations() {
        let form = if op.is_method { "method" } else { op.positional.map_or("op", |_| "function") };
        let positional = op.positional.unwrap_or(0);
        _ = writeln!(text, "{form}\t{}\t{positional}\t{}\t{}", op.signature, op.path, op.doc.trim());
        for each in op.parameters {
            let (default, path) = (each.default.map(|show| show()).unwrap_or_default(), (each.path)());
            _ = writeln!(text, "parameter\t{}\t{}\t{default}\t{path}\t{}", each.name, each.kind, each.doc.trim());
        }
    }
    text
}
