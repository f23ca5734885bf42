//! A net that is ready to run: its steps in order, and where the operands of each lie. Nothing else in a model knows
//! where or how a step runs.

mod arena;
mod layouts;
mod steps;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Instant;

use smallvec::SmallVec;

pub use arena::Arenas;

use super::constant::Frozen;
use super::{Constant, Net, Profile};
use crate::array::Array;
use crate::buffer::{Buffer, Fill};
use crate::dtype::DType;
use crate::error::{Result, Within, error};
use crate::iter;
use crate::layout::{Layout, Order};

/// Memory that values lie in.
enum Storage {
    /// An input, which is made row-major.
    Input(usize),
    Constant(Frozen),
    /// So many bytes between steps, and their offset in the arena.
    Arena {
        bytes: usize,
        offset: usize,
    },
    Output(usize),
}

/// Where a value lies.
#[derive(Clone)]
struct Place {
    storage: usize,
    dtype: DType,
    layout: Layout,
    /// Of the first element, in elements.
    offset: isize,
}

type Kernel = Box<dyn Fn(&[Array], &[Array]) -> Result<()> + Send + Sync>;

struct Step {
    kind: String,
    label: Arc<str>,
    kernel: Kernel,
    inputs: Vec<Place>,
    outputs: Vec<Place>,
    /// The inputs whose memory the first output may take, if they are like it and nothing reads them later.
    overwrites: std::ops::Range<usize>,
}

pub struct Plan {
    storages: Vec<Storage>,
    steps: Vec<Step>,
    outputs: Vec<(DType, Layout)>,
    arena_bytes: usize,
    /// They keep what was folded for other plans to find.
    constants: Vec<Constant>,
    /// About what it takes itself.
    pub bytes: usize,
}

impl Plan {
    pub fn new(net: &Net) -> Result<Self> {
        let mut plan = layouts::arrange(net)?;
        plan.arena_bytes = arena::place(&plan.steps, &mut plan.storages)?;
        plan.bytes = plan.bytes.saturating_add(net.folded_bytes).min(1 << 40) + 1024 * (plan.steps.len() + 1);
        Ok(plan)
    }

    pub fn run(
        &self,
        given: &[Option<Array>],
        arenas: &Arenas,
        profile: Option<&RefCell<Profile>>,
    ) -> Result<SmallVec<[Array; 2]>> {
        let allocate = |(dtype, layout): &(DType, Layout)| Array::allocate(*dtype, layout.clone(), Fill::Any);
        let outputs = self.outputs.iter().map(allocate).collect::<Result<SmallVec<[Array; 2]>>>()?;
        if self.steps.is_empty() {
            return Ok(outputs);
        }
        let mut inputs = SmallVec::<[Option<Array>; 2]>::from(given);
        arenas.lend(self.arena_bytes, |arena| {
            let (mut read, mut written) = (SmallVec::<[Array; 4]>::new(), SmallVec::<[Array; 2]>::new());
            for step in &self.steps {
                let start = profile.map(|profile| (profile, Instant::now()));
                for place in &step.inputs {
                    read.push(self.locate(place, &mut inputs, &outputs, arena)?);
                }
                for place in &step.outputs {
                    written.push(self.locate(place, &mut inputs, &outputs, arena)?);
                }
                (step.kernel)(&read, &written).within(&step.kind).within(&step.label)?;
                if let Some((profile, start)) = start {
                    let profile = &mut *profile.borrow_mut();
                    profile.add(&step.kind, &step.label, [&read, &written], start);
                    profile.arena_bytes = profile.arena_bytes.max(self.arena_bytes);
                }
                read.clear();
                written.clear();
            }
            Ok(())
        })?;
        Ok(outputs)
    }

    fn locate(&self, place: &Place, inputs: &mut [Option<Array>], outputs: &[Array], arena: &Buffer) -> Result<Array> {
        let base = match &self.storages[place.storage] {
            Storage::Constant(constant) if place.layout.is_empty() => return Ok(constant.0.clone()),
            Storage::Constant(constant) => &constant.0,
            Storage::Output(index) => &outputs[*index],
            Storage::Input(index) => {
                let input = inputs[*index].as_mut().ok_or_else(|| error!(Internal, "an input is missing"))?;
                if !input.layout().is_dense(Order::C) {
                    *input = iter::temporary(input, input.dtype(), Order::C)?;
                }
                input
            }
            Storage::Arena { offset, .. } => {
                let first = arena.at(offset + place.offset as usize * place.dtype.width());
                return Array::new(&first, place.dtype, place.layout.clone());
            }
        };
        base.view(place.layout.clone(), place.offset)
    }
}
