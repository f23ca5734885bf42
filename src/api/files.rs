//! Loading and saving.

use std::collections::BTreeMap;
use std::path::Path;

use super::NdArray;
use crate::error::Result;
use crate::io::stream::Mode;
use crate::io::{self, Archive};

impl NdArray {
    /// The one array in a `.npy`, a `.npz` or an ND4J stream. The content tells the format, not the name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path.as_ref())?;
        archive.load(archive.only()?).map(Self)
    }

    /// Saves a `.npy` file at exactly `path`. An existing file is replaced atomically, and is untouched after an error.
    ///
    /// ```
    /// use nativeops::NdArray;
    ///
    /// # let path = std::env::temp_dir().join(format!("flags-{}.npy", std::process::id()));
    /// NdArray::new(&[true, false], &[2])?.save(&path)?;
    /// assert_eq!(NdArray::load(&path)?.to_vec::<bool>()?, [true, false]);
    /// NdArray::new(&[1.5], &[1])?.save_nd4j(&path)?;
    /// assert_eq!(NdArray::load(&path)?.to_vec::<f64>()?, [1.5]);
    /// # std::fs::remove_file(path)?;
    /// # nativeops::Result::Ok(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        io::save_npy(path.as_ref(), &self.0)
    }

    /// [`save`](Self::save) in the format of Java's `Nd4j.write`.
    pub fn save_nd4j(&self, path: impl AsRef<Path>) -> Result<()> {
        io::save_stream(path.as_ref(), &self.0, Mode::MixedDataTypes, None)
    }
}

/// Every array of a file, by name. A lone array is named after its file.
pub fn load_all(path: impl AsRef<Path>) -> Result<BTreeMap<String, NdArray>> {
    let archive = Archive::open(path.as_ref())?;
    archive.names().iter().enumerate().map(|(index, name)| Ok((name.clone(), NdArray(archive.load(index)?)))).collect()
}

/// Saves named arrays as a `.npz` archive, deflated if `compress`.
///
/// ```
/// # let path = std::env::temp_dir().join(format!("model-{}.npz", std::process::id()));
/// let weights = nativeops::NdArray::new(&[0.5f32, 0.25], &[2])?;
/// nativeops::save_npz(&path, &[("layer/weights", &weights)], true)?;
/// assert_eq!(nativeops::load_all(&path)?["layer/weights"].to_vec::<f32>()?, [0.5, 0.25]);
/// # std::fs::remove_file(path)?;
/// # nativeops::Result::Ok(())
/// ```
pub fn save_npz(path: impl AsRef<Path>, arrays: &[(&str, &NdArray)], compress: bool) -> Result<()> {
    let members: Vec<_> = arrays.iter().map(|&(name, array)| (name, array.0.clone())).collect();
    io::save_npz(path.as_ref(), &members, compress)
}
