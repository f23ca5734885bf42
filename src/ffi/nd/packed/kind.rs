//! The kinds of packed calls, and the functions that they stand for.

use num_complex::Complex;
use smallvec::SmallVec;

use super::message::{Message, load_all};
use super::{ND_PACKED_ANY_SHAPE, ND_PACKED_IN_PLACE};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, Within, ensure, error, fail};
use crate::ffi::lists::{collected, converted, reserve};
use crate::iter;
use crate::kernels::vectors;
use crate::layout::Axes;
use crate::math::Cast;
use crate::nd4j::numbered::{self, Extras, Family, NumberedCall};
use crate::nd4j::{self, Call, Positional, registry, sort};
use crate::ops::{Goal, Outlines, Outputs};

type Routine = fn(&Message<'_>, &[Array], &[Array]) -> Result<()>;

/// The name of each routine, its numbers of inputs, outputs and floats, and its body.
const ROUTINES: [(&str, [usize; 3], Routine); 10] = [
    ("dot", [2, 1, 0], |_, x, z| iter::fill(&z[0], Scalar::Float(vectors::dot(&x[0], &x[1], false)?.re))),
    ("nrm2", [1, 1, 0], |_, x, z| iter::fill(&z[0], Scalar::Float(vectors::nrm2(&x[0])?))),
    ("asum", [1, 1, 0], |_, x, z| iter::fill(&z[0], Scalar::Float(vectors::asum(&x[0])?))),
    ("iamax", [1, 1, 0], |_, x, z| iter::fill(&z[0], Scalar::Int(vectors::iamax(&x[0])? as i64))),
    ("axpy", [1, 1, 1], |message, x, z| vectors::axpy(Complex::from(message.floats[0]), &x[0], &z[0])),
    ("scal", [0, 1, 1], |message, _, z| vectors::scal(Complex::from(message.floats[0]), &z[0])),
    ("copy", [1, 1, 0], |_, x, z| vectors::copy(&x[0], &z[0])),
    ("swap", [0, 2, 0], |_, _, z| vectors::swap(&z[0], &z[1])),
    ("rot", [0, 2, 2], |message, _, z| vectors::rot(&z[0], &z[1], message.floats[0], message.floats[1])),
    ("sort", [0, 1, 0], |message, _, z| sort::sort(&z[0], Axes::parse(message.ints, z[0].rank())?, message.option())),
];

/// The nodes of a graph that compute nothing.
const FLOW: [&str; 6] = ["pass", "enter", "exit", "next_iteration", "merge", "switch"];
const FIRST_FLOW: usize = Family::COUNT + 1 + ROUTINES.len();

/// Kinds are numbered in this order: the families, named ops, the routines, the nodes of flow.
#[derive(Clone, Copy)]
pub enum Kind {
    Numbered(Family),
    Named,
    Routine(usize),
    Flow(usize),
}

impl Kind {
    #[inline(always)]
    pub fn of(number: i64) -> Result<Self> {
        match number as usize {
            index @ ..Family::COUNT => Ok(Self::Numbered(Family::ALL[index])),
            Family::COUNT => Ok(Self::Named),
            index @ ..FIRST_FLOW => Ok(Self::Routine(index - Family::COUNT - 1)),
            index if index < FIRST_FLOW + FLOW.len() => Ok(Self::Flow(index - FIRST_FLOW)),
            _ => fail!(Argument, "unknown kind {number}"),
        }
    }

    pub fn number(name: &str) -> Result<i64> {
        let others = ["custom"].into_iter().chain(ROUTINES.map(|routine| routine.0)).chain(FLOW);
        let found = Family::ALL.map(Family::name).into_iter().chain(others).position(|known| known == name);
        found.map(|index| index as i64).ok_or_else(|| error!(Argument, "unknown kind \"{name}\""))
    }
}

#[inline(always)]
pub fn run(message: &Message<'_>) -> Result<()> {
    match Kind::of(message.kind)? {
        Kind::Numbered(family) => run_flat(family, message).map_or_else(|| run_numbered(family, message), Ok),
        // SAFETY: the outputs are dropped here.
        Kind::Named => unsafe { submit(message, true) }.map(drop),
        Kind::Routine(index) => run_routine(index, message).within(ROUTINES[index].0),
        Kind::Flow(index) => fail!(Argument, "{} means something only in a graph", FLOW[index]),
    }
}

pub fn output_shapes(message: &Message<'_>) -> Result<Outlines> {
    ensure!(matches!(Kind::of(message.kind)?, Kind::Named), Argument, "only a named op has a shape function");
    let outline = |output: &Array| Array::outline(output.dtype(), output.layout().clone());
    // SAFETY: only outlines leave, and they hold no pin.
    Ok(unsafe { submit(message, false) }?.iter().map(outline).collect())
}

/// Gives the blank outputs their zeros.
fn clear_blanks(message: &Message<'_>, outputs: &[Array]) -> Result<()> {
    let mut blanks = message.outputs.iter().zip(outputs).filter(|(operand, _)| operand.blank);
    blanks.try_for_each(|(_, output)| iter::fill(output, Scalar::Int(0)))
}

/// Runs a named op, or only its shape rule.
///
/// # Safety
/// The outputs, which may be views of the operands, are dropped before the message.
#[inline(never)]
unsafe fn submit(message: &Message<'_>, runs: bool) -> Result<Outlines> {
    let op = registry::by_hash(message.op)?;
    let mut inputs = SmallVec::new();
    // SAFETY: the inputs are dropped here, and no op keeps one.
    unsafe { load_all(message.inputs, "input", &mut inputs) }.within(op.name())?;
    let bools = converted(message.bools, |word| word != 0)?;
    let dtypes = collected(message.dtypes.iter().map(|&code| DType::from_code(code))).within(op.name())?;
    let lists = Positional { ints: message.ints, floats: message.floats, bools: &bools, dtypes: &dtypes };

    let given = if runs { message.outputs } else { &[] };
    let mut supplied = SmallVec::<[Option<Array>; 3]>::new();
    reserve(&mut supplied, given.len())?;
    for (index, operand) in given.iter().enumerate() {
        supplied.push(None);
        let output = supplied[index].insert(Array::default());
        // SAFETY: as the caller promises.
        unsafe { operand.load(output) }.map_err(|error| error.within(format_args!("{}: output {index}", op.name())))?;
    }
    let outputs = Outputs {
        supplied: &supplied,
        blank: &collected(given.iter().map(|operand| Ok(operand.blank)))?,
        any_shape: message.flags & ND_PACKED_ANY_SHAPE != 0,
        ..Outputs::default()
    };
    let goal = if runs { nd4j::goal(outputs, &inputs, message.flags & ND_PACKED_IN_PLACE != 0) } else { Goal::Shapes };
    message.with_generator(|generator| op.submit(&Call::new(&inputs, lists, generator, goal)))
}

#[inline(never)]
fn run_routine(index: usize, message: &Message<'_>) -> Result<()> {
    let ((_, wanted, body), given) =
        (ROUTINES[index], [message.inputs.len(), message.outputs.len(), message.floats.len()]);
    ensure!(given == wanted, Argument, "it takes {wanted:?} inputs, outputs and floats, not {given:?}");
    let mut arrays = SmallVec::new();
    // SAFETY: the arrays are dropped here, and no op keeps one.
    unsafe {
        load_all(message.inputs, "input", &mut arrays).and_then(|()| load_all(message.outputs, "output", &mut arrays))
    }?;
    let (inputs, outputs) = arrays.split_at(message.inputs.len());
    clear_blanks(message, outputs).and_then(|()| body(message, inputs, outputs))
}

/// The short cut for small elementwise ops; see [`numbered::flat`].
#[inline(always)]
fn run_flat(family: Family, message: &Message<'_>) -> Option<()> {
    use Family::{Pairwise, PairwiseBool, Scalar, ScalarBool, TransformAny, TransformSame, TransformStrict};
    let (number, [z], []) = (i32::try_from(message.op).ok()?, message.outputs, message.ints) else { return None };
    let [x_pin, y_pin, z_pin] = &mut [None, None, None];
    match (family, message.inputs) {
        (TransformSame | TransformStrict | TransformAny, [x]) => {
            // SAFETY: the pins are dropped here.
            unsafe { numbered::flat(family, number, &[x.flat(x_pin)?], z.flat(z_pin)?) }
        }
        (Pairwise | PairwiseBool | Scalar | ScalarBool, [x, y]) => {
            // SAFETY: the pins are dropped here.
            unsafe { numbered::flat(family, number, &[x.flat(x_pin)?, y.flat(y_pin)?], z.flat(z_pin)?) }
        }
        _ => None,
    }
}

#[inline(never)]
fn run_numbered(family: Family, message: &Message<'_>) -> Result<()> {
    let mut arrays = SmallVec::new();
    // SAFETY: the arrays are dropped here, and no op keeps one.
    unsafe {
        load_all(message.inputs, "input", &mut arrays).and_then(|()| load_all(message.outputs, "output", &mut arrays))
    }?;
    let (inputs, outputs) = arrays.split_at(message.inputs.len());
    let [z] = outputs else { fail!(Argument, "an op of family {family} has one output, not {}", outputs.len()) };
    // An elementwise op leaves `z` as it is where an input has no element for it.
    if inputs.iter().any(Array::is_empty)
        || (family.is_elementwise() && inputs.first().is_some_and(|x| x.len() < z.len()))
    {
        clear_blanks(message, outputs)?;
    }

    // ND4J rounds the constants to the op's dtype.
    let constant = |index: usize, dtype: DType| match message.floats.get(index) {
        Some(&value) if dtype.is_float() => with_dtype!(reals, dtype, T => Ok(T::from_f64(value).to_scalar())),
        Some(&value) => Ok(Scalar::Float(value)),
        None => fail!(Argument, "constant {index} is missing: {} were given", message.floats.len()),
    };
    let extras = &if message.floats.is_empty() { Extras::Absent } else { Extras::Untyped(&constant) };
    let inputs = collected(inputs.iter().map(Ok))?;
    let call = NumberedCall {
        axes: Some(message.ints).filter(|axes| !axes.is_empty()),
        option: message.option(),
        ..NumberedCall::new(family, i32::try_from(message.op).unwrap_or(i32::MAX), &inputs, z, extras)
    };
    match family {
        Family::Random => message.with_generator(|generator| NumberedCall { generator: Some(generator), ..call }.run()),
        _ => call.run(),
    }
}
