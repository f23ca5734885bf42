//! Any file that can be loaded, as a list of named arrays.

use std::path::{Path, PathBuf};

use super::input::Input;
use super::{Opened, npy, npz, safetensors, stream};
use crate::array::Array;
use crate::error::{Result, Within, ensure, error, fail};

/// An open file whose format is known from its content. A file of one array names it after itself.
///
/// Arrays are read when they are asked for, so one that is refused does not stop the others.
pub struct Archive {
    path: PathBuf,
    file: Opened,
    format: Format,
    names: Vec<String>,
}

enum Format {
    Npy,
    Npz(npz::Directory),
    Stream,
    Safetensors(safetensors::Header),
}

impl Format {
    fn of(file: &Opened) -> Result<Self> {
        let lead = file.input().lead(24)?;
        let agrees = |signature: &[u8]| lead.iter().zip(signature).all(|(found, wanted)| found == wanted);
        ensure!(!lead.is_empty(), Format, "the file is empty");
        if agrees(npy::MAGIC) {
            Ok(Self::Npy)
        } else if npz::SIGNATURES.into_iter().any(agrees) {
            npz::Directory::read(file.zipped()?).map(Self::Npz)
        } else if stream::Mode::signatures().iter().any(|signature| agrees(signature)) {
            Ok(Self::Stream)
        } else if safetensors::is_recognised(&lead) {
            safetensors::Header::read(file).map(Self::Safetensors)
        } else {
            let lead = lead.escape_ascii();
            fail!(
                Format,
                "it starts with \"{lead}\", which is not the magic of a .npy, a .npz, a .safetensors or an ND4J stream"
            )
        }
    }
}

impl Archive {
    /// Opens the file at `path`, and lists its arrays.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Opened::new(path).within(path.display())?;
        let format = Format::of(&file).within(path.display())?;
        let names = match &format {
            Format::Npz(directory) => directory.names(),
            Format::Safetensors(header) => header.names(),
            _ => vec![path.file_stem().unwrap_or_default().to_string_lossy().into_owned()],
        };
        Ok(Self { path: path.to_owned(), file, format, names })
    }

    /// The names of the arrays, in the file's order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The index of the array called `name`.
    pub fn find(&self, name: &str) -> Result<usize> {
        let index = match &self.format {
            Format::Npz(directory) => directory.find(name),
            Format::Safetensors(header) => header.find(name),
            _ => self.names.iter().position(|known| known == name),
        };
        index.ok_or_else(|| error!(Argument, "{}: no array is called \"{name}\"; {}", self.path.display(), self.list()))
    }

    /// The index of the only array.
    pub fn only(&self) -> Result<usize> {
        let path = self.path.display();
        ensure!(self.names.len() == 1, Argument, "{path}: {}, not one; open it as an archive", self.list());
        Ok(0)
    }

    fn list(&self) -> String {
        const SHOWN: usize = 8;
        let count = self.names.len();
        let more = if count > SHOWN { " and more" } else { "" };
        format!("it holds {count} arrays, {:?}{more}", &self.names[..count.min(SHOWN)])
    }

    /// Array number `index`.
    pub fn load(&self, index: usize) -> Result<Array> {
        match &self.format {
            Format::Stream => self.read(index, stream::read),
            Format::Safetensors(header) => {
                self.read(index, |_| header.map(index, &self.file).within(format_args!("\"{}\"", self.names[index])))
            }
            _ => self.read(index, npy::read),
        }
    }

    /// Array number `index` over a private mapping of the file, or a loaded copy if the file's bytes cannot be
    /// used as they lie.
    pub fn map(&self, index: usize) -> Result<Array> {
        match self.format {
            Format::Npy => self.read(index, |input| npy::map(input, self.file.0.file())),
            _ => self.load(index),
        }
    }

    /// Array number `index` of a NumPy file, as a `.npy` file in memory.
    pub fn image(&self, index: usize) -> Result<npy::Image> {
        self.read(index, npy::Image::read)
    }

    /// Calls `read` at the start of array number `index`.
    fn read<T>(&self, index: usize, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
        let count = self.names.len();
        match &self.format {
            _ if index >= count => Err(error!(Argument, "index {index} is out of range for {count} arrays")),
            Format::Npz(directory) => directory.member(index, read).within(format_args!("\"{}\"", self.names[index])),
            _ => read(&mut self.file.input()),
        }
        .within(self.path.display())
    }
}
