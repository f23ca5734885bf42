//! The steps of Barnes-Hut t-SNE and of nearest-neighbour trees.

use super::named;
use crate::ops::cluster::barnes_hut::{EdgeForces, Gains, SymmetriseSparse};
use crate::ops::cluster::boxes::{BoxContains, DistanceToBox};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// i0: rows.
    "barnes_edge_forces": EdgeForces .inputs(4) .ints(1)
        => |call| call.run(EdgeForces { rows: call.int_count(0, "the number of rows")? });
    "barnes_gains": Gains .inputs(3) .in_place() => |call| call.run(Gains {});
    /// i0: rows.
    "barnes_symmetrized": SymmetriseSparse .inputs(3) .outputs(3) .ints(-1) .relaxed()
        => |call| call.run(SymmetriseSparse { rows: call.int_count(0, "the number of rows")? });
    /// i0: axes.
    "cell_contains": BoxContains .inputs(3) .ints(1)
        => |call| call.run(BoxContains { axes: call.int_count(0, "the number of axes")? });
    "knn_mindistance": DistanceToBox .inputs(3) => |call| call.run(DistanceToBox {});
}
