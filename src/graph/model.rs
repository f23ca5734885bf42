//! A graph with named inputs and outputs, which any number of threads may run at once.

use std::cell::RefCell;
use std::fmt;

use super::passes::{self, Pass};
use super::runner::Shared;
use super::{Graph, Profile, Runner, Values};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{ErrorKind, Result, ensure, error, fail};
use crate::os;

/// The size of an axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Size {
    /// Always this.
    Fixed(usize),
    /// Any. The name may be empty.
    Dynamic(String),
}

/// An input or an output of a model.
#[derive(Clone, Debug)]
pub struct Port {
    /// Its name.
    pub name: String,
    /// Its dtype, unless any real one will do or the model does not say.
    pub dtype: Option<DType>,
    /// Its shape, unless the model does not say.
    pub shape: Option<Vec<Size>>,
    /// Whether it is an input that may be left out.
    pub is_optional: bool,
}

impl Port {
    fn check(&self, array: &Array) -> Result<()> {
        let fits = |sizes: &Vec<Size>| {
            let differs = |(size, given): (&Size, &usize)| matches!(size, Size::Fixed(size) if size != given);
            sizes.len() == array.rank() && !sizes.iter().zip(array.shape()).any(differs)
        };
        let message = format_args!("input \"{}\" is {array}, but the model expects {}", self.name, Form(self));
        ensure!(self.dtype.map_or(array.dtype().is_real(), |dtype| dtype == array.dtype()), DType, "{message}");
        ensure!(self.shape.as_ref().is_none_or(fits), Shape, "{message}");
        Ok(())
    }
}

/// The dtype and the shape of a port.
struct Form<'a>(&'a Port);

impl fmt::Display for Form<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.dtype.map_or(Ok(()), |dtype| write!(f, "{dtype} "))?;
        let Some(sizes) = &self.0.shape else { return f.write_str("of any shape") };
        let size = |size: &Size| match size {
            Size::Fixed(size) => size.to_string(),
            Size::Dynamic(name) => if name.is_empty() { "?" } else { name }.to_owned(),
        };
        write!(f, "[{}]", sizes.iter().map(size).collect::<Vec<_>>().join(", "))
    }
}

/// Such as `"x": float32 [batch, 784]`.
impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\": {}{}", self.name, Form(self), if self.is_optional { ", optional" } else { "" })
    }
}

pub struct Model {
    /// Those that are needed come before the optional ones.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    graph: Graph,
    shared: Shared,
}

impl Model {
    /// There is a port for each input and output of `graph`.
    pub fn new(graph: Graph, inputs: Vec<Port>, outputs: Vec<Port>) -> Self {
        assert!(inputs.len() == graph.inputs.len() && outputs.len() == graph.outputs.len());
        Self { inputs, outputs, graph, shared: Shared::new(passes::ALL) }
    }

    /// The same model with only these passes.
    #[must_use]
    pub fn with_passes(self, passes: &'static [Pass]) -> Self {
        Self { shared: Shared::new(passes), ..self }
    }

    /// The arrays in the order of the inputs.
    pub fn arranged<'a>(&self, named: impl IntoIterator<Item = (&'a str, Array)>) -> Result<Values<Array>> {
        let mut inputs = vec![None; self.inputs.len()];
        for (name, array) in named {
            let Some(index) = self.inputs.iter().position(|port| port.name == name) else {
                let known: Vec<_> = self.inputs.iter().map(Port::to_string).collect();
                fail!(Argument, "the model has no input \"{name}\"; it takes {}", known.join("; "));
            };
            ensure!(inputs[index].replace(array).is_none(), Argument, "input \"{name}\" is given twice");
        }
        Ok(inputs)
    }

    /// Every output, given an entry for each input. No input is written.
    pub fn run(&self, inputs: &[Option<Array>]) -> Result<Vec<Array>> {
        self.run_with(inputs, None)
    }

    /// The steps of a run with these inputs, and their times. A run before it makes the plans.
    pub fn profile(&self, inputs: &[Option<Array>]) -> Result<Profile> {
        self.run(inputs)?;
        let profile = RefCell::new(Profile::new());
        self.run_with(inputs, Some(&profile)).map(|_| profile.into_inner())
    }

    fn run_with(&self, inputs: &[Option<Array>], profile: Option<&RefCell<Profile>>) -> Result<Vec<Array>> {
        ensure!(inputs.len() == self.inputs.len(), Argument, "the model has {} inputs", self.inputs.len());
        for (port, input) in self.inputs.iter().zip(inputs) {
            match input {
                Some(array) => port.check(array)?,
                None => ensure!(
                    port.is_optional,
                    Argument,
                    "input \"{}\" is missing; the model expects {}",
                    port.name,
                    Form(port)
                ),
            }
        }
        let runner = Runner { shared: &self.shared, profile };
        let outputs = os::on_large_stack(|| runner.run(&self.graph, inputs.to_vec()))?.map_err(|error| {
            let given = self.inputs.iter().zip(inputs).filter_map(|(port, input)| Some((&port.name, input.as_ref()?)));
            let given: Vec<_> = given.take(8).map(|(name, array)| format!("\"{name}\" of {array}")).collect();
            let is_about_inputs = error.kind() == ErrorKind::Shape && !given.is_empty();
            if is_about_inputs { error.within(format_args!("with input {}", given.join(", "))) } else { error }
        })?;
        let present = |(output, port): (Option<Array>, &Port)| {
            output.ok_or_else(|| error!(Argument, "output \"{}\" is on a branch that was not taken", port.name))
        };
        outputs.into_iter().zip(&self.outputs).map(present).collect()
    }
}
