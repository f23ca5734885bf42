//! word2vec's step of gradient descent for one example.
//!
//! Several threads may train on the same tables at once. They lose a few of each other's updates, which the method
//! tolerates; elements are reached only through pointers.

use super::blas::{Matrix, Vector, short, widened};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{bf16, f16};
use crate::error::Result;
use crate::math::Cast;
use crate::simd::{Simd, dispatch};

/// The sigmoid's table covers this much on either side of 0.
const TABLE_RADIUS: f64 = 6.0;

/// A type that tables are stored in. A step is a chain of short loops, which overlap only if they are inlined.
pub trait Weight: Cast {
    /// `Σ x[i] y[i]`.
    fn dot<S: Simd>(simd: S, x: Vector<'_, Self>, y: Vector<'_, Self>) -> f64;
    /// `y += alpha x`.
    fn axpy<S: Simd>(simd: S, alpha: f64, x: Vector<'_, Self>, y: Vector<'_, Self>);
}

macro_rules! weights {
    ($($type:ty: $dot:expr, $axpy:expr;)*) => {$(
        impl Weight for $type {
            #[inline(always)]
            fn dot<S: Simd>(simd: S, x: Vector<'_, Self>, y: Vector<'_, Self>) -> f64 {
                $dot(simd, x, y).cast()
            }
            #[inline(always)]
            fn axpy<S: Simd>(simd: S, alpha: f64, x: Vector<'_, Self>, y: Vector<'_, Self>) {
                $axpy(simd, alpha.cast(), x, y);
            }
        }
    )*};
}

weights! {
    f32: short::dot, short::axpy;
    f64: short::dot, short::axpy;
    f16: |_, x, y| widened::dot::<_, f32>(x, y), |_, alpha, x, y| widened::axpy(alpha, x, y);
    bf16: |_, x, y| widened::dot::<_, f32>(x, y), |_, alpha, x, y| widened::axpy(alpha, x, y);
}

/// The matrix that `array`, which holds `T`, is. An empty array has no rows, and one of a lower rank has one.
fn table<T: Weight>(array: &Array) -> Result<Matrix<'_, T>> {
    assert!(array.is_empty() || array.dtype() == T::DTYPE);
    let (shape, steps) = match (array.shape(), array.layout().strides()) {
        (&[rows, columns], &[down, across]) => ([rows, columns], [down, across]),
        _ if array.is_empty() => ([0, 0], [0, 0]),
        (&[columns], &[across]) => ([1, columns], [0, across]),
        _ => panic!("{array} is no table"),
    };
    // SAFETY: the elements of a checked array that stays borrowed.
    Ok(unsafe { Matrix::new(array.address()?.cast(), shape, steps) })
}

/// What one example teaches. Every row that it names is in its table.
#[derive(Default)]
pub struct Example {
    /// The rows of the embeddings whose mean predicts, each with whether it learns.
    pub context: Vec<(usize, bool)>,
    /// The rows of the tree's nodes, each with what it should predict.
    pub nodes: Vec<(usize, f64)>,
    /// The sampled rows, each with what it should predict.
    pub samples: Vec<(usize, f64)>,
    /// The learning rate.
    pub rate: f64,
}

/// The tables, and room for a step.
pub struct Model<'a, T> {
    embeddings: Matrix<'a, T>,
    nodes: Matrix<'a, T>,
    samples: Matrix<'a, T>,
    sigmoid: Vector<'a, T>,
    /// A vector that joins every context and is then all that learns.
    inferred: Option<Vector<'a, T>>,
    room: Vec<T>,
}

impl<'a, T: Weight> Model<'a, T> {
    /// Takes three matrices with equally long rows, a vector with the sigmoid, and a vector as long as a row. All hold
    /// `T`, and all but the first and the sigmoid may be empty.
    pub fn new([embeddings, nodes, samples, sigmoid, inferred]: [&'a Array; 5]) -> Result<Self> {
        let embeddings = table(embeddings)?;
        let nodes = table(nodes)?;
        let samples = table(samples)?;
        let inferred = if inferred.is_empty() { None } else { Some(table(inferred)?.row(0)) };
        let room = filled(T::default(), 2 * embeddings.columns())?;
        Ok(Self { embeddings, nodes, samples, sigmoid: table(sigmoid)?.row(0), inferred, room })
    }

    /// Takes a step for each example.
    pub fn learn(&mut self, examples: &[Example]) {
        dispatch!(simd => {
            for example in examples {
                self.step(simd, example);
            }
        });
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, example: &Example) {
        self.room.fill(T::default());
        let (mean, error) = self.room.split_at_mut(self.embeddings.columns());
        let (mean, error) = (Vector::of(mean), Vector::of(error));
        let context = example.context.iter().map(|&(row, _)| self.embeddings.row(row)).chain(self.inferred);
        let share = 1.0 / context.clone().count() as f64;
        for vector in context {
            T::axpy(simd, share, vector, mean);
        }

        let (entries, density) = (self.sigmoid.len() as f64, self.sigmoid.len() as f64 / (2.0 * TABLE_RADIUS));
        for (table, targets, saturates) in [(self.nodes, &example.nodes, false), (self.samples, &example.samples, true)]
        {
            for &(row, label) in targets {
                let row = table.row(row);
                let score = T::dot(simd, mean, row);
                let prediction = match (score + TABLE_RADIUS) * density {
                    place if (0.0..entries).contains(&place) => self.sigmoid.stored(place as i64 as usize).cast(),
                    _ if saturates && score.abs() > TABLE_RADIUS => f64::from(score > 0.0),
                    _ => continue,
                };
                let step = example.rate * (label - prediction);
                T::axpy(simd, step, row, error);
                if self.inferred.is_none() {
                    T::axpy(simd, step, mean, row);
                }
            }
        }

        match self.inferred {
            Some(vector) => T::axpy(simd, 1.0, error, vector),
            None => {
                for &(row, _) in example.context.iter().filter(|(_, learns)| *learns) {
                    T::axpy(simd, 1.0, error, self.embeddings.row(row));
                }
            }
        }
    }
}
