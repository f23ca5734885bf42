//! Whole models.

use std::path::Path;

use super::NdArray;
use crate::array::Array;
use crate::error::Result;
use crate::graph::{self, Port, Report, Values};
use crate::models;

/// An ONNX model, a SameDiff graph or a DL4J network that is ready to run. Any number of threads may run it at once.
///
/// ```no_run
/// use nativeops::{Model, NdArray};
///
/// let model = Model::load("digits.zip")?;
/// let outputs = model.run(&[("input", &NdArray::new(&[0f32; 64], &[1, 64])?)])?;
/// println!("{}: {}", model.outputs()[0].name, outputs[0]);
/// # nativeops::Result::Ok(())
/// ```
pub struct Model(graph::Model);

impl Model {
    /// The content tells the format, not the name. What is not supported is refused here.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_outputs(path, &[])
    }

    /// [`load`](Self::load) with the values or layers that have these names for its outputs.
    pub fn load_outputs(path: impl AsRef<Path>, outputs: &[&str]) -> Result<Self> {
        models::load(path.as_ref(), outputs).map(Self)
    }

    /// Those that are needed come before the optional ones.
    pub fn inputs(&self) -> &[Port] {
        &self.0.inputs
    }

    /// In the order in which [`run`](Self::run) gives them.
    pub fn outputs(&self) -> &[Port] {
        &self.0.outputs
    }

    fn arranged(&self, inputs: &[(&str, &NdArray)]) -> Result<Values<Array>> {
        self.0.arranged(inputs.iter().map(|&(name, array)| (name, array.0.clone())))
    }

    /// Every output. The first run with some shapes also makes their plan.
    pub fn run(&self, inputs: &[(&str, &NdArray)]) -> Result<Vec<NdArray>> {
        Ok(self.0.run(&self.arranged(inputs)?)?.into_iter().map(NdArray).collect())
    }

    /// Runs it twice, and tells of the second run.
    pub fn report(&self, inputs: &[(&str, &NdArray)], report: Report) -> Result<String> {
        Ok(self.0.profile(&self.arranged(inputs)?)?.report(report))
    }
}
