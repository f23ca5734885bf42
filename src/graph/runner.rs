//! Runs a graph in stages. A stage is one plan, and then perhaps one node whose ops depend on what that has computed:
//! a condition, a loop, or an op whose shape follows from the data. Most graphs are a single stage.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::constant::{Folds, unique};
use super::locked::Locked;
use super::net::Origin;
use super::passes::Pass;
use super::plan::{Arenas, Plan};
use super::{Constant, Graph, Id, Net, Profile, Values};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within};

/// What the stages of a model may take beside its weights; but so many are kept whatever their size.
const CACHE_BYTES: usize = 64 << 20;
const FEWEST_CACHED: usize = 8;

/// Where a value is when a plan has run.
#[derive(Clone)]
enum Slot {
    Absent,
    Constant(Constant),
    /// Among the arrays that the stage was given, or that its plan has made.
    Given(usize),
    Made(usize),
}

impl Slot {
    fn varies(&self) -> bool {
        matches!(self, Self::Given(_) | Self::Made(_))
    }
}

struct Stage {
    id: usize,
    plan: Plan,
    /// The node that follows the plan.
    stop: usize,
    /// Its inputs; or after the last node, the graph's outputs.
    operands: Vec<Slot>,
    /// The values that later stages read. Those that vary are given to the next one, before that node's outputs.
    live: Vec<(usize, Slot)>,
}

/// The graph or the stage before, and the dtypes and shapes that are new.
type Key = SmallVec<[usize; 16]>;

#[derive(Default)]
struct Cache {
    /// With the time of its last use.
    stages: HashMap<Key, (Arc<Stage>, u64)>,
    time: u64,
    bytes: usize,
}

impl Cache {
    fn get(&mut self, key: &Key) -> Option<Arc<Stage>> {
        let (stage, used) = self.stages.get_mut(key)?;
        self.time += 1;
        *used = self.time;
        Some(stage.clone())
    }

    /// Gives the stage that the key now has, and those that have made room.
    fn insert(&mut self, key: Key, stage: &Arc<Stage>) -> (Arc<Stage>, Vec<Arc<Stage>>) {
        if let Some(earlier) = self.get(&key) {
            return (earlier, Vec::new());
        }
        self.time += 1;
        self.bytes += stage.plan.bytes;
        self.stages.insert(key, (stage.clone(), self.time));
        let mut evicted = Vec::new();
        if self.bytes > CACHE_BYTES {
            let mut ages: Vec<_> = self.stages.iter().map(|(key, &(_, used))| (used, key.clone())).collect();
            ages.sort_unstable();
            for (_, key) in &ages[..ages.len().saturating_sub(FEWEST_CACHED)] {
                if self.bytes > CACHE_BYTES / 4 * 3
                    && let Some((stage, _)) = self.stages.remove(key)
                {
                    self.bytes -= stage.plan.bytes;
                    evicted.push(stage);
                }
            }
        }
        (stage.clone(), evicted)
    }
}

/// What all runs of a model share.
pub(super) struct Shared {
    pub passes: &'static [Pass],
    cache: Locked<Cache>,
    folds: Arc<Folds>,
    arenas: Arenas,
}

impl Shared {
    pub fn new(passes: &'static [Pass]) -> Self {
        Self { passes, cache: Locked::default(), folds: Arc::default(), arenas: Arenas::default() }
    }
}

/// One run of a model.
pub struct Runner<'a> {
    pub(super) shared: &'a Shared,
    pub(super) profile: Option<&'a RefCell<Profile>>,
}

impl Runner<'_> {
    /// The outputs of `graph`. Unless they are empty or strings, they are new and row-major.
    pub fn run(&self, graph: &Graph, mut given: Values<Array>) -> Result<Values<Array>> {
        let (mut previous, mut carried) = (None::<Arc<Stage>>, 0);
        loop {
            let stage = self.stage(graph, previous.as_deref(), &given, carried)?;
            let made = stage.plan.run(&given, &self.shared.arenas, self.profile)?;
            let fetch = |slot: &Slot| match slot {
                Slot::Absent => Ok(None),
                Slot::Constant(constant) => constant.kept().map(Some),
                Slot::Given(index) => Ok(given[*index].clone()),
                Slot::Made(index) => Ok(Some(made[*index].clone())),
            };
            let operands = stage.operands.iter().map(fetch).collect::<Result<Vec<_>>>()?;
            let Some(node) = graph.nodes.get(stage.stop) else { return Ok(operands) };
            let run = || node.rule.run(self, &operands).and_then(|outputs| node.counted(outputs)).within(&node.name);
            let outputs = match self.profile {
                Some(profile) => Profile::time_unplanned(profile, &node.name, run)?,
                None => run()?,
            };
            let live = stage.live.iter().map(|(_, slot)| slot).filter(|slot| slot.varies());
            given = live.map(fetch).collect::<Result<_>>()?;
            carried = given.len();
            given.extend(outputs);
            previous = Some(stage);
        }
    }

    /// The stage after `previous`, which has left the first `carried` of `given`.
    fn stage(
        &self,
        graph: &Graph,
        previous: Option<&Stage>,
        given: &[Option<Array>],
        carried: usize,
    ) -> Result<Arc<Stage>> {
        let mut key = Key::from_slice(&[previous.map_or(graph.id, |stage| stage.id)]);
        for array in &given[carried..] {
            key.push(array.as_ref().map_or(0, |array| array.dtype().code() as usize + 1));
            if let Some(array) = array {
                key.push(if array.layout().is_nothing() { usize::MAX } else { array.rank() });
                key.extend_from_slice(array.shape());
            }
        }
        if let Some(stage) = self.shared.cache.with(|cache| cache.get(&key)) {
            return Ok(stage);
        }
        let stage = Arc::new(self.trace(graph, previous, given)?);
        Ok(self.shared.cache.with(|cache| cache.insert(key, &stage)).0)
    }

    fn trace(&self, graph: &Graph, previous: Option<&Stage>, given: &[Option<Array>]) -> Result<Stage> {
        let (mut net, mut known) = (Net::new(Some(self.shared.folds.clone())), HashMap::new());
        let mut names: Values<usize> = Vec::new();
        for (value, slot) in previous.iter().flat_map(|stage| &stage.live) {
            match slot {
                Slot::Absent => _ = known.insert(*value, None),
                Slot::Constant(constant) => _ = known.insert(*value, Some(net.constant(constant.clone())?)),
                _ => names.push(Some(*value)),
            }
        }
        match previous {
            Some(stage) => names.extend(&graph.nodes[stage.stop].outputs),
            None => names.extend(graph.inputs.iter().copied().map(Some)),
        }
        for (index, (name, array)) in names.into_iter().zip(given).enumerate() {
            let id = array.as_ref().map(|array| net.input(index, array)).transpose()?;
            known.extend(name.map(|name| (name, id)));
        }

        let mut stop = previous.map_or(0, |stage| stage.stop + 1);
        while stop < graph.nodes.len() && graph.lower_node(stop, &mut net, &mut known).is_ok() {
            stop += 1;
        }
        let operands = match graph.nodes.get(stop) {
            Some(node) => graph.find(&mut net, &mut known, node.inputs.iter().map(Option::as_ref))?,
            None => graph.find(&mut net, &mut known, graph.outputs.iter().map(Some))?,
        };
        let (is_last, mut made) = (stop == graph.nodes.len(), HashMap::new());
        let mut slot = |id: Option<Id>| {
            let Some(id) = id else { return Slot::Absent };
            // The caller owns the outputs, and may write them.
            let is_copied = is_last && net.len(id) > 0 && net.dtype(id) != DType::Utf8;
            match net.origin(id) {
                Origin::Constant(constant) if !is_copied => Slot::Constant(constant.clone()),
                Origin::Input(index) if !is_copied => Slot::Given(*index),
                _ if is_last => Slot::Made(net.add_output(id)),
                _ => Slot::Made(*made.entry(id).or_insert_with(|| net.add_output(id))),
            }
        };
        let operands = operands.into_iter().map(&mut slot).collect();
        let mut live: Vec<_> =
            known.into_iter().filter(|(value, _)| graph.last_reads.get(value) > Some(&stop)).collect();
        live.sort_unstable();
        let live = live.into_iter().map(|(value, id)| (value, slot(id))).collect();

        net.tidy();
        for pass in self.shared.passes {
            (pass.run)(&mut net).within(pass.name)?;
            net.tidy();
        }
        Ok(Stage { id: unique(), plan: Plan::new(&net)?, stop, operands, live })
    }
}
