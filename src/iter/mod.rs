//! The drivers. They know strides, dtypes, aliasing and threads, and are compiled once; a kernel knows one piece
//! of arithmetic and sees plain slices of its own type.
//!
//! Every driver takes any views. An input that overlaps the output is read as it was before the call.

mod copy;
mod dense;
mod map;
mod plane;
mod reduce;
mod run;
mod scratch;
mod single;
mod slices;
mod tiling;
mod together;
mod walk;

pub use copy::{cast, copy, duplicate, fill, reshape, temporary, write_as, write_in};
pub use dense::{
    element, item, map_rows, read, read_beside, read_bytes, read_pair, scalar, store, to_vec, transform_slices, update,
    update_beside, write, write_beside,
};
pub use map::map;
pub use reduce::{Fold, MAX_COLUMNS, Tile, reduce};
pub use run::{Form, Kernel, Params, Run};
pub use single::map_flat;
pub use slices::{Slices, check_indices, gather, scatter};
pub use together::update_together;
