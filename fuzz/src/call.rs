//! Any op, on any arrays and arguments.

use std::cell::Cell;
use std::sync::LazyLock;

use nativeops::array::{Aliasing, Array};
use nativeops::layout::{Layout, Order};
use nativeops::math::random::Generator;
use nativeops::nd4j::{self, Call, Positional, registry};
use nativeops::ops::{Goal, Outputs};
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
/// A call changes nothing but its outputs, and a refused call nothing at all.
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

    let mut supplied = Vec::new();
    if supply >= 2 {
        for wanted in op.submit(&Call::new(&inputs, lists, generator, Goal::Shapes))?.iter().take(16) {
            let dtype = if supply == 3 { operands.dtype() } else { wanted.dtype() };
            supplied.push(Some(if supply >= 4 { operands.any()? } else { operands.shaped(dtype, wanted.shape())? }));
        }
    }
    let before = operands.storages.iter().map(content).collect::<Result<Vec<_>>>()?;
    settings::set_element_threshold(if splits { 16 } else { 1 << 15 });
    let outputs = Outputs { supplied: &supplied, any_shape: supply == 5, ..Outputs::default() };
    let outcome = op.submit(&Call::new(&inputs, lists, generator, nd4j::goal(outputs, &inputs, supply == 1)));

    let may_change = |storage: &Array| match &outcome {
        Ok(_) if op.changes_input() => true,
        Ok(outputs) => outputs.iter().any(|output| output.aliasing(storage) != Aliasing::Disjoint),
        Err(error) => error.kind() == ErrorKind::Memory,
    };
    for (storage, before) in operands.storages.iter().zip(before).filter(|(storage, _)| !may_change(storage)) {
        assert!(content(storage)? == before, "{} changed an operand: {outcome:?}", op.name());
    }
    outcome?.iter().try_for_each(|output| content(output).map(drop))
}
