//! Weights and other constants, which all plans and threads of a model share.
//!
//! A weight that only products read is held once: its plain elements go when it has been packed, and are unpacked again
//! if they are ever needed. A large result of constants is only computed when it is needed, and once for all plans.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use super::locked::Locked;
use crate::array::Array;
use crate::buffer::Fill;
use crate::dtype::DType;
use crate::error::{Result, error};
use crate::iter;
use crate::kernels::blas::{Kept, KeptBytes};
use crate::kernels::inference::quantised::kept_bytes;
use crate::layout::{Layout, Order};
use crate::ops::{self, Goal, Outputs, OwnedOp};

/// A constant with at most this many elements is cheap to compute and to compare.
pub const SMALL: usize = 4096;
/// The longest run of results that are computed from each other only when they are needed.
const MOST_DEFERRED: usize = 4;

/// An array that nothing writes any longer.
#[derive(Clone)]
pub struct Frozen(pub Array);

// SAFETY: no element is written, and pins are counted atomically.
unsafe impl Send for Frozen {}
// SAFETY: as above.
unsafe impl Sync for Frozen {}

/// A number that nothing else in the process has.
pub fn unique() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A layout, and the offset of its first element.
type Part = (Layout, isize);

struct Recipe {
    op: Arc<dyn OwnedOp>,
    inputs: Vec<Constant>,
    depth: usize,
}

struct Weight {
    id: usize,
    dtype: DType,
    layout: Layout,
    recipe: Option<Recipe>,
    state: Locked<State>,
}

#[derive(Default)]
struct State {
    plain: Option<Frozen>,
    /// Whether a plan reads the plain elements.
    is_read: bool,
    /// All of the weight, packed.
    whole: Option<(Part, Arc<Kept>)>,
    /// Other packed forms, while plans use them. The bytes tell them apart.
    others: Vec<(Part, Vec<u8>, Weak<dyn Any + Send + Sync>)>,
}

impl Weight {
    fn plain(&self) -> Result<Array> {
        let (plain, whole) = self.state.with(|state| (state.plain.clone(), state.whole.clone()));
        let allocate = || Array::allocate(self.dtype, self.layout.clone(), Fill::Any);
        match (plain, whole, &self.recipe) {
            (Some(plain), ..) => Ok(plain.0),
            (_, Some(((layout, offset), kept)), _) => {
                let plain = allocate()?;
                kept.unpack(&plain.view(layout, offset)?).map(|()| plain)
            }
            (.., Some(Recipe { op, inputs, .. })) => {
                let inputs = inputs.iter().map(Constant::array).collect::<Result<Vec<_>>>()?;
                let goal = Goal::Run(Outputs { supplied: &[Some(allocate()?)], ..Outputs::default() });
                Ok(ops::execute(&**op, &inputs, goal)?.swap_remove(0))
            }
            _ => Err(error!(Internal, "a weight has been lost")),
        }
    }
}

/// A view of a weight.
#[derive(Clone)]
pub struct Constant {
    weight: Arc<Weight>,
    part: Part,
}

impl Constant {
    /// Nothing may write `array` from now on.
    pub fn new(array: Array) -> Self {
        let (dtype, layout) = (array.dtype(), array.layout().clone());
        let state = Locked::new(State { plain: Some(Frozen(array)), ..State::default() });
        Self::whole(Arc::new(Weight { id: unique(), dtype, layout, recipe: None, state }))
    }

    /// A constant with memory of its own, for an array that may change.
    pub fn copy_of(array: &Array) -> Result<Self> {
        let order = if array.layout().is_dense(Order::F) { Order::F } else { Order::C };
        iter::duplicate(array, array.dtype(), order).map(Self::new)
    }

    fn whole(weight: Arc<Weight>) -> Self {
        Self { part: (weight.layout.clone(), 0), weight }
    }

    pub fn dtype(&self) -> DType {
        self.weight.dtype
    }

    pub fn layout(&self) -> &Layout {
        &self.part.0
    }

    /// The view with `layout`, from `offset` elements past this one's first.
    pub(super) fn view(&self, (layout, offset): Part) -> Self {
        Self { weight: self.weight.clone(), part: (layout, self.part.1 + offset) }
    }

    fn of(&self, plain: Array) -> Result<Array> {
        if self.part.1 == 0 && self.part.0 == *plain.layout() {
            Ok(plain)
        } else {
            plain.view(self.part.0.clone(), self.part.1)
        }
    }

    /// The elements, to be read once.
    pub fn array(&self) -> Result<Array> {
        self.of(self.weight.plain()?)
    }

    /// The elements, to be read again and again.
    pub fn kept(&self) -> Result<Array> {
        let plain = Frozen(self.weight.plain()?);
        let first = self.weight.state.with(|state| {
            state.is_read = true;
            state.plain.get_or_insert_with(|| plain.clone()).clone()
        });
        self.of(first.0)
    }

    /// The elements as [`Kept::of`] packs them.
    pub(super) fn packed(&self) -> Result<Arc<Kept>> {
        let (own, root) = (self.layout(), &self.weight.layout);
        let is_whole = own.len() == root.len() && own.is_injective() && root.reach() == (0, root.len());
        let kept = match self.weight.state.with(|state| state.whole.clone()) {
            Some((part, kept)) if part == self.part => return Ok(kept),
            _ => self.derived(Vec::new(), || Kept::of(&self.array()?))?,
        };
        let _released = self.weight.state.with(|state| {
            if is_whole && self.weight.dtype == DType::F32 && state.whole.is_none() {
                state.whole = Some((self.part.clone(), kept.clone()));
            }
            state.plain.take_if(|_| state.whole.is_some() && !state.is_read)
        });
        Ok(kept)
    }

    /// A matrix of bytes, packed with its `zeros`.
    pub(super) fn packed_bytes(&self, zeros: Option<&Self>) -> Result<Arc<KeptBytes>> {
        let mut form = b"bytes".to_vec();
        zeros.map_or(Ok(()), |zeros| zeros.identify(&mut form))?;
        self.derived(form, || kept_bytes(&self.array()?, zeros.map(Self::array).transpose()?.as_ref()))
    }

    /// What `make` gives, unless a plan has that `form` already.
    pub(super) fn derived<T: Any + Send + Sync>(
        &self,
        form: Vec<u8>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let find = |state: &mut State| {
            state.others.retain(|(.., kept)| kept.strong_count() > 0);
            state
                .others
                .iter()
                .find(|(part, known, _)| *part == self.part && *known == form)?
                .2
                .upgrade()?
                .downcast()
                .ok()
        };
        if let Some(kept) = self.weight.state.with(find) {
            return Ok(kept);
        }
        let made = Arc::new(make()?);
        Ok(self.weight.state.with(|state| {
            find(state).unwrap_or_else(|| {
                state.others.push((self.part.clone(), form.clone(), Arc::downgrade(&made) as _));
                made.clone()
            })
        }))
    }

    /// Appends what tells it from other constants: its elements if they are few, and else where they are.
    fn identify(&self, key: &mut Vec<u8>) -> Result<()> {
        let (layout, offset) = &self.part;
        key.extend(format!("{} {layout:?}", self.dtype()).bytes());
        if layout.len() > SMALL || self.weight.recipe.is_some() {
            key.extend(format!("{} {offset};", self.weight.id).bytes());
        } else if !layout.is_empty() {
            key.extend(iter::read_bytes(&self.array()?, |bytes| Ok(bytes.to_vec()))?);
        }
        Ok(())
    }
}

/// The large results of constants that some plan uses.
#[derive(Default)]
pub struct Folds(Locked<HashMap<Vec<u8>, Weak<Weight>>>);

impl Folds {
    /// The one output of `op`, which is like `outline`; and whether it is new.
    pub fn deferred(&self, op: Arc<dyn OwnedOp>, inputs: Vec<Constant>, outline: &Array) -> Result<(Constant, bool)> {
        let mut key = format!("{op:?}").into_bytes();
        inputs.iter().try_for_each(|input| input.identify(&mut key))?;
        let depths = inputs.iter().filter_map(|input| input.weight.recipe.as_ref().map(|recipe| recipe.depth));
        let depth = depths.max().map_or(1, |depth| depth + 1);
        let recipe = Some(Recipe { op, inputs, depth });
        let (dtype, layout) = (outline.dtype(), Layout::dense(outline.shape(), Order::C)?);
        if let Some(known) = self.0.with(|folds| folds.get(&key)?.upgrade()) {
            return Ok((Constant::whole(known), false));
        }
        let mut new =
            Constant::whole(Arc::new(Weight { id: unique(), dtype, layout, recipe, state: Locked::default() }));
        if depth > MOST_DEFERRED {
            new = Constant::new(new.array()?);
        }
        self.0.with(|folds| {
            if folds.len() == folds.capacity() {
                folds.retain(|_, weight| weight.strong_count() > 0);
            }
            folds.insert(key, Arc::downgrade(&new.weight));
        });
        Ok((new, true))
    }
}
