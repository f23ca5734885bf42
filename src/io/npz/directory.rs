//! The arrays of an archive.

use std::collections::HashMap;

use super::SUFFIX;
use crate::error::Result;
use crate::io::input::Input;
use crate::io::npy::MAGIC;
use crate::io::zipped::Zipped;

/// The members of an archive that are arrays.
pub struct Directory {
    zip: Zipped,
    /// Each array's name and its index among all members.
    arrays: Vec<(String, usize)>,
    by_name: HashMap<String, usize>,
}

impl Directory {
    pub fn read(zip: Zipped) -> Result<Self> {
        let mut directory = Self { zip, arrays: Vec::new(), by_name: HashMap::new() };
        for (entry, name) in directory.zip.names()?.into_iter().enumerate() {
            let stem = name.strip_suffix(SUFFIX);
            if directory.is_array(entry, stem.is_some()) {
                let name = stem.unwrap_or(&name);
                directory.by_name.insert(name.to_owned(), directory.arrays.len());
                directory.arrays.push((name.to_owned(), entry));
            }
        }
        Ok(directory)
    }

    /// The content decides, as in NumPy. A member that is named like an array but cannot be read counts too, so that
    /// its damage is reported and not passed over.
    fn is_array(&self, entry: usize, named_so: bool) -> bool {
        let sniff = |input: &mut Input<'_>| {
            let is_array = input.lead(MAGIC.len())? == MAGIC;
            if named_so && !is_array {
                input.verify()?;
            }
            Ok(is_array)
        };
        self.zip.unchecked(entry, sniff).unwrap_or(named_so)
    }

    pub fn names(&self) -> Vec<String> {
        self.arrays.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The index of the array called `name`, with or without the suffix.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).or_else(|| self.by_name.get(name.strip_suffix(SUFFIX)?)).copied()
    }

    /// Calls `read` at the start of array number `index`, and checks the member's CRC.
    pub fn member<T>(&self, index: usize, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
        self.zip.member(self.arrays[index].1, read)
    }
}
