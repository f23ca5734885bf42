//! Several elementwise functions in one pass: each works on a block that stays in the first-level cache.

use smallvec::SmallVec;

use super::room::with_room;
use crate::array::{Aliasing, Array};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{Kernel, Params};
use crate::layout::Dims;
use crate::runtime;

/// The most elements that go through a chain at once.
pub const BLOCK: usize = 1024;

/// An input of a [`Link`].
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// An input of the chain.
    Input(usize),
    /// The result of an earlier link.
    Link(usize),
    /// One value for all elements.
    Scalar(f32),
}

/// One function, from float32 to float32.
#[derive(Clone, Debug)]
pub struct Link {
    /// Its loop.
    pub kernel: &'static Kernel,
    /// Its constants.
    pub params: Params,
    /// Its inputs: three at most.
    pub operands: SmallVec<[Operand; 3]>,
}

/// Links, the last of which gives the result.
#[derive(Clone, Debug)]
pub struct Chain(pub Vec<Link>);

impl Chain {
    /// The values of room that [`apply`](Self::apply) needs.
    pub fn room(&self) -> usize {
        (self.0.len() + 2) * BLOCK
    }

    /// Computes one block.
    pub fn apply(&self, inputs: &[&[f32]], output: &mut [f32], room: &mut [f32]) {
        let len = output.len();
        let (scalars, results) = room.split_at_mut(3 * BLOCK);
        for (index, link) in self.0.iter().enumerate() {
            let (earlier, later) = results.split_at_mut(index * BLOCK);
            let operand = |(place, (operand, room)): (usize, (&Operand, _))| match *operand {
                Operand::Input(input) => inputs[input],
                Operand::Link(link) => &earlier[link * BLOCK..][..len],
                Operand::Scalar(value) => {
                    let is_taken = link.kernel.flexible && place > 0 && place + 1 == link.operands.len();
                    filled(room, value, if is_taken { 1 } else { len })
                }
            };
            let operands = link.operands.iter().zip(scalars.chunks_mut(BLOCK)).enumerate().map(operand);
            let target = if index + 1 == self.0.len() { &mut *output } else { &mut later[..len] };
            link.kernel.apply(&link.params, &operands.collect::<SmallVec<[&[f32]; 3]>>(), target);
        }
    }

    /// Sets `output`, whose elements lie together, from `inputs`, which broadcast to it.
    pub fn run(&self, inputs: &[Array], output: &Array) -> Result<()> {
        let (len, target) = (output.len(), super::block(output, output.len())?);
        let walks = inputs.iter().map(|input| Walk::new(input, output)).collect::<Result<SmallVec<[Walk; 4]>>>()?;
        let cost = BLOCK * self.0.iter().map(|link| link.kernel.cost).sum::<usize>();
        let work = |blocks: std::ops::Range<usize>| {
            with_room([self.room(), walks.len() * BLOCK], |[room, staged]| {
                for start in blocks.map(|block| block * BLOCK) {
                    let count = BLOCK.min(len - start);
                    // SAFETY: elements of the inputs, which are apart from the output, and this item's own of that.
                    unsafe {
                        let read = walks
                            .iter()
                            .zip(staged.chunks_mut(BLOCK))
                            .map(|(walk, room)| walk.read(start, &mut room[..count]));
                        let output = std::slice::from_raw_parts_mut(target.add(start), count);
                        self.apply(&read.collect::<SmallVec<[&[f32]; 4]>>(), output, room);
                    }
                }
            })
        };
        // SAFETY: an item writes its own block of the output.
        unsafe { runtime::try_split_shared(len.div_ceil(BLOCK), cost, work) }
    }
}

fn filled(room: &mut [f32], value: f32, len: usize) -> &[f32] {
    room[..len].fill(value);
    &room[..len]
}

/// An input's elements in the order of the output's memory.
struct Walk {
    first: *const f32,
    /// Sizes and steps, the innermost first. There is at least one.
    axes: Dims<(usize, isize)>,
}

impl Walk {
    fn new(input: &Array, output: &Array) -> Result<Self> {
        let fits = input.dtype() == DType::F32 && input.aliasing(output) == Aliasing::Disjoint;
        ensure!(fits, Internal, "{input:?} cannot be an input of a chain");
        let (shape, steps) = (output.shape(), input.layout().broadcast_strides(output.shape())?);
        let mut order: Dims = (0..shape.len()).filter(|&axis| shape[axis] > 1).collect();
        order.sort_unstable_by_key(|&axis| output.layout().strides()[axis]);
        let mut axes = Dims::<(usize, isize)>::new();
        for axis in order {
            match axes.last_mut() {
                Some((size, step)) if *size as isize * *step == steps[axis] => *size *= shape[axis],
                _ => axes.push((shape[axis], steps[axis])),
            }
        }
        if axes.is_empty() {
            axes.push((1, 1));
        }
        Ok(Self { first: input.address()?.cast(), axes })
    }

    /// As many elements as `room` has, from number `start` on: where they lie, or else copied there.
    ///
    /// # Safety
    /// The output has those elements, and nothing writes the input meanwhile.
    unsafe fn read<'a>(&self, start: usize, room: &'a mut [f32]) -> &'a [f32] {
        let ((size, step), mut done) = (self.axes[0], 0);
        while done < room.len() {
            let (mut rest, mut offset) = (start + done, 0);
            let count = (size - rest % size).min(room.len() - done);
            for &(size, step) in &self.axes {
                (rest, offset) = (rest / size, offset + (rest % size) as isize * step);
            }
            // SAFETY: `count` elements along the innermost axis.
            unsafe {
                let first = self.first.offset(offset);
                match step {
                    1 if count == room.len() => return std::slice::from_raw_parts(first, count),
                    1 => room[done..done + count].copy_from_slice(std::slice::from_raw_parts(first, count)),
                    0 => room[done..done + count].fill(first.read()),
                    _ => (0..count).for_each(|k| room[done + k] = first.offset(k as isize * step).read()),
                }
            }
            done += count;
        }
        room
    }
}
