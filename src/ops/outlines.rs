//! What shape rules give.

use smallvec::{SmallVec, smallvec};

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::layout::{Dims, Layout, Order, broadcast_shapes};

/// An [`Array::outline`] for each output; or, from the executor, the outputs themselves.
pub type Outlines = SmallVec<[Array; 1]>;

/// One output.
pub fn outline(dtype: DType, shape: &[usize], order: Order) -> Result<Outlines> {
    Ok(smallvec![Array::outline(dtype, Layout::dense(shape, order)?)])
}

/// As many outputs as a caller asks for.
pub fn outlines(count: usize, each: impl Fn(usize) -> Result<Array>) -> Result<Outlines> {
    let mut outlines = reserved(count)?;
    (0..count).try_for_each(|index| each(index).map(|outline| outlines.push(outline)))?;
    Ok(outlines.into())
}

fn dense_layout(view: &Array, order: Order) -> Result<Layout> {
    if view.layout().is_nothing() { Ok(Layout::nothing()) } else { Layout::dense(view.shape(), order) }
}

/// The outline of a dense array in `order` that a copy of `view` would fill.
pub fn dense_like(view: &Array, order: Order) -> Result<Array> {
    Ok(Array::outline(view.dtype(), dense_layout(view, order)?))
}

/// One output that is a copy of `view`.
pub fn outline_of(view: &Array, order: Order) -> Result<Outlines> {
    Ok(smallvec![dense_like(view, order)?])
}

/// The outline with the shape and order of `array`, in `dtype`.
pub fn like(array: &Array, dtype: DType) -> Result<Array> {
    Ok(Array::outline(dtype, dense_layout(array, array.layout().order())?))
}

/// One output that is [`like`] `array`.
pub fn outline_like(array: &Array, dtype: DType) -> Result<Outlines> {
    Ok(smallvec![like(array, dtype)?])
}

/// An output like each of `inputs`, which must be real.
pub fn like_each(inputs: &[Array]) -> Result<Outlines> {
    inputs.iter().map(|x| if x.dtype().is_real() { like(x, x.dtype()) } else { Err(refused(x.dtype())) }).collect()
}

/// One output like `x`, which must be real.
pub fn real(x: &Array) -> Result<Outlines> {
    like_each(std::slice::from_ref(x))
}

/// One output like `x`, which must be floating.
pub fn floating(x: &Array) -> Result<Outlines> {
    ensure!(x.dtype().is_float(), DType, "x must be floating, not {}", x.dtype());
    outline_like(x, x.dtype())
}

/// One output with the shape that `inputs` broadcast to and the order of the first, in `dtype`.
pub fn like_broadcast(inputs: &[Array], dtype: DType) -> Result<Outlines> {
    if inputs[1..].iter().all(|input| input.rank() == 0 && inputs[0].rank() > 0 || input.shape() == inputs[0].shape()) {
        return outline_like(&inputs[0], dtype);
    }
    let shape = inputs.iter().try_fold(Dims::new(), |shape, input| broadcast_shapes(&shape, input.shape()))?;
    outline(dtype, &shape, inputs[0].layout().order())
}
