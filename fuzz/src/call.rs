//! Any op, on any arrays and arguments.

use std::cell::Cell;
use std::sync::LazyLock;

use nativeops::array::{Aliasing, Array};
use nativeops::dtype::Scalar;
use nativeops::layout::{Layout, Order};
use nativeops::math::random::Generator;
use nativeops::nd4j::{self, Call, Positional, registry};
use nativeops::ops::parameter::{Arguments, Parameter, Value};
use nativeops::ops::{self, Declaration, Goal, Outlines, Outputs, by_name};
use nativeops::runtime::settings;
use nativeops::{DType, Error, ErrorKind, Result, iter};

use crate::content;
use crate::source::Source;

/// The most elements in an operand, so that no honest call takes long. An empty one may have axes of any size.
const MOST_ELEMENTS: usize = 2048;

/// Makes operands, and remembers the storage behind them.
struct Operands<'a> {
    source: Source<'a>,
    made: Vec<Array>,
    storages: Vec<Array>,
}

impl Operands<'_> {
    fn dtype(&mut self) -> DType {
        DType::ALL[self.source.below(DType::ALL.len())]
    }

    fn any(&mut self) -> Result<Array> {
        let dtype = self.dtype();
        let shape = self.source.list(40, |source| source.int() as usize);
        self.shaped(dtype, &shape)
    }

    fn shaped(&mut self, dtype: DType, shape: &[usize]) -> Result<Array> {
        let layout = match self.source.below(8) {
            1 => Layout::dense(shape, Order::F)?,
            2 => Layout::new(shape, &shape.iter().map(|_| self.source.int() as isize).collect::<Vec<_>>())?,
            3 => Layout::nothing(),
            4 if !self.made.is_empty() => return Ok(self.made[self.source.below(self.made.len())].clone()),
            5 if !self.made.is_empty() => return Ok(self.made[self.source.below(self.made.len())].transposed()),
            _ => Layout::dense(shape, Order::C)?,
        };
        let (before, after) = if layout.is_empty() { (0, 0) } else { layout.reach() };
        if layout.len().max(before + after) > MOST_ELEMENTS {
            return Err(Error::new(ErrorKind::Unsupported, format_args!("the operand is too large to try")));
        }
        let storage = self.storage(dtype, before + after)?;
        self.made.push(storage.view(layout, before as isize)?);
        self.storages.push(storage);
        Ok(self.made[self.made.len() - 1].clone())
    }

    /// A vector in which a short list of values repeats.
    fn storage(&mut self, dtype: DType, len: usize) -> Result<Array> {
        fn repeated<T: Clone + Default>(values: Vec<T>, len: usize) -> Vec<T> {
            values.into_iter().cycle().chain(std::iter::repeat(T::default())).take(len).collect()
        }
        let values = if dtype == DType::Utf8 {
            let texts = self.source.list(64, |source| source.list(8, Source::byte));
            return Array::from_strings(&repeated(texts, len), Layout::dense(&[len], Order::C)?);
        } else if dtype.is_integer() {
            Array::from_slice(&repeated(self.source.list(64, Source::int), len), &[len])?
        } else {
            Array::from_slice(&repeated(self.source.list(64, Source::float), len), &[len])?
        };
        iter::duplicate(&values, dtype, Order::C)
    }
}

/// The number of an op among the sorted names, its arguments, its inputs, and how to supply its outputs.
pub fn op(data: &[u8]) -> Result<()> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(nativeops::op_names);
    let mut operands = Operands { source: Source(data), made: Vec::new(), storages: Vec::new() };
    let source = &mut operands.source;
    let op = registry::by_name(NAMES[usize::from(u16::from_le_bytes([source.byte(), source.byte()])) % NAMES.len()])?;
    let (supply, splits) = (source.below(6), source.below(8) == 1);
    let (ints, floats) = (source.list(24, Source::int), source.list(8, Source::float));
    let bools = source.list(12, |source| source.below(2) == 1);
    let dtypes = source.list(3, |source| DType::ALL[source.below(DType::ALL.len())]);
    let inputs = (0..source.below(20)).map(|_| operands.any()).collect::<Result<Vec<_>>>()?;
    let generator = &Cell::new(Generator::from_seed(1));
    let lists = Positional { ints: &ints, floats: &floats, bools: &bools, dtypes: &dtypes };
    operands.try_call(op.name(), (supply, splits), op.changes_input(), |goal| {
        let goal = if let Goal::Run(outputs) = goal { nd4j::goal(outputs, &inputs, supply == 1) } else { goal };
        op.submit(&Call::new(&inputs, lists, generator, goal))
    })
}

/// [`op`] for a typed op, by its place among the declarations. Each parameter is a flag, and if that is set a value.
pub fn typed(data: &[u8]) -> Result<()> {
    static OPS: LazyLock<Vec<&Declaration>> = LazyLock::new(|| ops::declarations().collect());
    let mut operands = Operands { source: Source(data), made: Vec::new(), storages: Vec::new() };
    let source = &mut operands.source;
    let op = OPS[usize::from(u16::from_le_bytes([source.byte(), source.byte()])) % OPS.len()];
    let (supply, splits) = (source.below(6), source.below(8) == 1);
    let chosen: Vec<_> = op.parameters.iter().filter(|_| source.below(2) == 1).collect();
    let given: Vec<_> = chosen.into_iter().map(|each| Given::new(each, source)).collect();
    let arguments: Vec<_> = given.iter().map(Given::argument).collect();
    let inputs = (0..source.below(20)).map(|_| operands.any()).collect::<Result<Vec<_>>>()?;
    let literals: Vec<_> = inputs.iter().map(|x| x.rank() == 0 && x.len() == 1 && x.dtype().is_real()).collect();
    operands.try_call(op.name(), (supply, splits), false, |goal| {
        let operands = by_name::Operands { arrays: &mut inputs.clone(), literals: &literals };
        by_name::call(op, operands, &Arguments(&arguments), goal)
    })
}

/// A value for a parameter. Only the field for its kind is drawn.
#[derive(Default)]
struct Given {
    name: &'static str,
    number: Option<Scalar>,
    word: Option<&'static str>,
    floats: Option<Vec<f64>>,
    ints: Vec<i64>,
}

impl Given {
    fn new(parameter: &Parameter, source: &mut Source<'_>) -> Self {
        let mut given = Self { name: parameter.name, ..Self::default() };
        match (parameter.kind, parameter.kind.strip_prefix("one of ")) {
            (_, Some(words)) => given.word = words.split(", ").cycle().nth(source.byte().into()),
            ("a text", _) => given.word = Some(" "),
            ("integers", _) => given.ints = source.list(12, Source::int),
            ("floats", _) => given.floats = Some(source.list(8, Source::float)),
            ("a number", _) if source.below(2) == 0 => given.number = Some(Scalar::Int(source.int())),
            ("a float" | "a number", _) => given.number = Some(Scalar::Float(source.float())),
            _ => given.number = Some(Scalar::Int(source.int())),
        }
        given
    }

    fn argument(&self) -> (&str, Value<'_>) {
        let value = self.number.map(Value::Number).or(self.word.map(Value::Text));
        (self.name, value.or(self.floats.as_deref().map(Value::Floats)).unwrap_or(Value::Ints(&self.ints)))
    }
}

impl Operands<'_> {
    /// Makes the call with outputs that are supplied in one of six ways, and perhaps split over threads. It changes
    /// nothing but its outputs, and if it is refused nothing at all.
    fn try_call(
        &mut self,
        name: &str,
        (supply, splits): (usize, bool),
        changes_input: bool,
        call: impl Fn(Goal<'_>) -> Result<Outlines>,
    ) -> Result<()> {
        let mut supplied = Vec::new();
        if supply >= 2 {
            for wanted in call(Goal::Shapes)?.iter().take(16) {
                let dtype = if supply == 3 { self.dtype() } else { wanted.dtype() };
                supplied.push(Some(if supply >= 4 { self.any()? } else { self.shaped(dtype, wanted.shape())? }));
            }
        }
        let before = self.storages.iter().map(content).collect::<Result<Vec<_>>>()?;
        settings::set_element_threshold(if splits { 16 } else { 1 << 15 });
        let outcome = call(Goal::Run(Outputs { supplied: &supplied, any_shape: supply == 5, ..Outputs::default() }));

        let may_change = |storage: &Array| match &outcome {
            Ok(outputs) => changes_input || outputs.iter().any(|output| output.aliasing(storage) != Aliasing::Disjoint),
            Err(error) => error.kind() == ErrorKind::Memory,
        };
        for (storage, before) in self.storages.iter().zip(before).filter(|(storage, _)| !may_change(storage)) {
            assert!(content(storage)? == before, "{name} changed an operand: {outcome:?}");
        }
        outcome?.iter().try_for_each(|output| content(output).map(drop))
    }
}
