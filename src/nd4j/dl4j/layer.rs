//! What all layers share: what flows between them, and the vector that their parameters are cut from.

use super::config::Config;
use super::{dense, recurrent, spatial};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::{Constant, Term};
use crate::iter;
use crate::layout::{Layout, Order};

#[derive(Clone, Copy)]
pub struct Signal<'a> {
    pub x: Term<'a>,
    /// The mask that is passed from layer to layer.
    pub mask: Option<Term<'a>>,
    /// The mask that a wrapper has set on a layer. LSTMs heed no other.
    pub held: Option<Term<'a>>,
    /// The number of examples that the network was given.
    pub batch: usize,
}

impl<'a> Signal<'a> {
    pub fn with(self, x: Term<'a>) -> Self {
        Self { x, ..self }
    }

    /// The mask of a layer that keeps what it is passed.
    pub fn own_mask(self) -> Option<Term<'a>> {
        self.held.or(self.mask)
    }

    /// The input in the dtype of `weights`, and those.
    pub fn beside(self, weights: &Constant) -> Result<[Term<'a>; 2]> {
        Ok([self.x.cast(weights.dtype())?, self.x.scope.constant(weights)?])
    }
}

pub type Layer = Box<dyn for<'a> Fn(Signal<'a>) -> Result<Signal<'a>> + Send + Sync>;

pub fn layer(apply: impl for<'a> Fn(Signal<'a>) -> Result<Signal<'a>> + Send + Sync + 'static) -> Layer {
    Box::new(apply)
}

/// A layer that passes its mask on.
pub fn plain(apply: impl for<'a> Fn(Term<'a>) -> Result<Term<'a>> + Send + Sync + 'static) -> Layer {
    layer(move |signal| apply(signal.x).map(|x| signal.with(x)))
}

pub fn chained(layers: Vec<Layer>) -> Layer {
    layer(move |signal| layers.iter().try_fold(signal, |signal, layer| layer(signal)))
}

/// `x` plus a bias along `axis`, if there is one.
pub fn biased<'a>(x: Term<'a>, bias: &Option<Constant>, axis: i64) -> Result<Term<'a>> {
    bias.as_ref().map_or(Ok(x), |bias| x + x.scope.constant(bias)?.along(axis, x.rank())?)
}

/// The layer that `config` describes.
pub fn of(config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let kind = config.kind()?;
    for family in [dense::of, spatial::of, recurrent::of] {
        if let Some(layer) = family(kind, config, parameters)? {
            return Ok(layer);
        }
    }
    fail!(Unsupported, "layers of kind {kind} are not supported")
}

/// The parameters of all layers, one after another.
pub struct Parameters {
    all: Array,
    used: usize,
    dtype: DType,
}

impl Parameters {
    pub fn new(all: Option<Array>, dtype: DType) -> Result<Self> {
        let all = all.unwrap_or_default();
        Ok(Self { all: iter::reshape(&all, &[all.len()])?, used: 0, dtype })
    }

    /// Passes over those with `shape`, and gives them.
    pub fn skip(&mut self, shape: &[usize], order: Order) -> Result<Array> {
        let (layout, count) = (Layout::dense(shape, order)?, self.all.len());
        ensure!(layout.len() <= count - self.used, Format, "the {count} parameters are too few for the configuration");
        let step = self.all.layout().strides()[0];
        let strides: Vec<_> = layout.strides().iter().map(|stride| stride * step).collect();
        self.used += layout.len();
        self.all.view(Layout::new(shape, &strides)?, (self.used - layout.len()) as isize * step)
    }

    pub fn take(&mut self, shape: &[usize], order: Order) -> Result<Constant> {
        self.skip(shape, order).and_then(|part| self.copy(&part, order))
    }

    /// Some of them in the network's dtype, and in memory of their own.
    pub fn copy(&self, part: &Array, order: Order) -> Result<Constant> {
        iter::duplicate(part, self.dtype, order).map(Constant::new)
    }

    pub fn vector(&mut self, len: usize) -> Result<Constant> {
        self.take(&[len], Order::C)
    }

    /// The bias of a layer, if it has one.
    pub fn bias(&mut self, config: Config<'_>, len: usize) -> Result<Option<Constant>> {
        (config.0["hasBias"] != false).then(|| self.vector(len)).transpose()
    }

    pub fn expect_end(&self) -> Result<()> {
        ensure!(
            self.used == self.all.len(),
            Format,
            "there are {} parameters, but the configuration has {}",
            self.all.len(),
            self.used
        );
        Ok(())
    }
}
