//! Reads the words of a packed call.

use std::cell::Cell;
use std::ptr;

use smallvec::SmallVec;

use crate::array::{Array, Flat};
use crate::buffer::{Block, Pin};
use crate::error::{Result, Within, error, fail};
use crate::ffi::handles::{OpaqueDataBuffer, OpaqueRandomGenerator};
use crate::ffi::lists::reserve;
use crate::ffi::pointers::{borrow, count, optional};
use crate::layout::shape_info;
use crate::math::random::{Generator, THREAD_GENERATOR};

/// The words that are left.
pub struct Reader<'a>(pub &'a [i64]);

impl<'a> Reader<'a> {
    #[inline(always)]
    fn take(&mut self, count: usize) -> Result<&'a [i64]> {
        self.0.split_off(..count).ok_or_else(|| error!(Argument, "the words end too soon"))
    }

    #[inline(always)]
    pub fn words<const N: usize>(&mut self) -> Result<[i64; N]> {
        self.take(N).map(|words| std::array::from_fn(|k| words[k]))
    }

    #[inline(always)]
    fn length(&mut self) -> Result<usize> {
        count(self.words::<1>()?[0], "the length of a list")
    }

    #[inline(always)]
    pub fn list(&mut self) -> Result<&'a [i64]> {
        self.length().and_then(|length| self.take(length))
    }
}

enum Memory<'a> {
    Buffer(&'a OpaqueDataBuffer),
    Bare(Block),
}

/// An input or output.
pub struct Operand<'a> {
    memory: Memory<'a>,
    offset: usize,
    shape_info: &'a [i64],
    /// It holds anything, but stands for zeros.
    pub blank: bool,
}

impl<'a> Operand<'a> {
    #[inline(always)]
    unsafe fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let [address, bytes, offset, blank] = reader.words()?;
        let address = ptr::with_exposed_provenance_mut::<u8>(address as usize);
        let memory = match bytes {
            // SAFETY: with a size of -1, the address is null or a live buffer.
            -1 => Memory::Buffer(unsafe { borrow(address.cast(), "the buffer") }?),
            1.. if address.is_null() => fail!(Argument, "an operand of {bytes} bytes has a null address"),
            // SAFETY: with any other size, the address holds that many bytes until the call returns.
            _ => Memory::Bare(unsafe { Block::foreign(address, count(bytes, "the size of an operand")?, None) }),
        };
        let shape_info = reader.take(shape_info::word_count(reader.0.first().copied().unwrap_or(0))?)?;
        Ok(Self { memory, offset: count(offset, "the offset of an operand")?, shape_info, blank: blank != 0 })
    }

    /// A pin on the memory, and the offset of the first element in its block.
    ///
    /// # Safety
    /// The pin, and every array or buffer that comes of it, is dropped before this operand moves or is dropped.
    #[inline(always)]
    unsafe fn pin(&self) -> Result<(Pin, usize)> {
        Ok(match &self.memory {
            Memory::Buffer(buffer) => (buffer.0.pin()?, buffer.0.offset().saturating_add(self.offset)),
            // SAFETY: the caller keeps the block in its place for as long as the pin lives.
            Memory::Bare(block) => (unsafe { Pin::borrowed(block) }, self.offset),
        })
    }

    /// Makes `array` this operand, where it stands.
    ///
    /// # Safety
    /// As for [`pin`](Self::pin): neither `array` nor a view of it outlives the message.
    #[inline(always)]
    pub unsafe fn load(&self, array: &mut Array) -> Result<()> {
        // SAFETY: as the caller promises.
        array.load(self.shape_info, || unsafe { self.pin() })
    }

    /// The operand as a [`Flat`], if it makes one. Its pin goes in `slot`.
    ///
    /// # Safety
    /// As for [`pin`](Self::pin): the pin in `slot` does not outlive the message.
    #[inline(always)]
    pub unsafe fn flat<'s>(&self, slot: &'s mut Option<Pin>) -> Option<Flat<'s>> {
        // SAFETY: as the caller promises.
        let ((dtype, len), (pin, offset)) = (shape_info::decode_flat(self.shape_info)?, unsafe { self.pin() }.ok()?);
        Flat::new(slot.insert(pin), offset, dtype, len)
    }
}

/// A packed call, as `nd_packed_run` describes it.
pub struct Message<'a> {
    pub kind: i64,
    pub op: i64,
    pub flags: i64,
    generator: Option<&'a OpaqueRandomGenerator>,
    pub inputs: &'a [Operand<'a>],
    pub outputs: &'a [Operand<'a>],
    pub ints: &'a [i64],
    pub floats: &'a [f64],
    pub bools: &'a [i64],
    pub dtypes: &'a [i64],
}

impl Message<'_> {
    /// Calls `work` with the call that `words` describe. The addresses among them must be valid.
    #[inline(always)]
    pub unsafe fn with<R>(words: &[i64], work: impl FnOnce(&Message<'_>) -> Result<R>) -> Result<R> {
        let reader = &mut Reader(words);
        let [kind, op, flags, generator] = reader.words()?;
        // SAFETY: the word is 0 or the address of a live generator that no other thread is using.
        let generator = unsafe { optional(ptr::with_exposed_provenance(generator as usize), "the generator") }?;
        let (mut operands, mut counts) = (SmallVec::<[Operand<'_>; 6]>::new(), [0; 2]);
        for count in &mut counts {
            *count = reader.length()?;
            for _ in 0..*count {
                reserve(&mut operands, 1)?;
                // SAFETY: the address of each operand is valid until `work` returns.
                operands.push(unsafe { Operand::read(reader) }?);
            }
        }
        let (inputs, outputs) = operands.split_at(counts[0]);
        let (ints, floats) = (reader.list()?, bytemuck::cast_slice(reader.list()?));
        let (bools, dtypes) = (reader.list()?, reader.list()?);
        work(&Message { kind, op, flags, generator, inputs, outputs, ints, floats, bools, dtypes })
    }

    /// Whether the first boolean is there and true.
    pub fn option(&self) -> bool {
        self.bools.first().is_some_and(|&word| word != 0)
    }

    /// Calls `work` with the call's generator.
    pub fn with_generator<R>(&self, work: impl FnOnce(&Cell<Generator>) -> R) -> R {
        match self.generator {
            Some(generator) => work(&generator.0),
            None => THREAD_GENERATOR.with(work),
        }
    }
}

/// Appends `operands` to `arrays`. `role` names them in errors.
///
/// # Safety
/// As for [`Operand::load`].
#[inline(always)]
pub unsafe fn load_all(operands: &[Operand<'_>], role: &str, arrays: &mut SmallVec<[Array; 4]>) -> Result<()> {
    reserve(arrays, operands.len())?;
    for (index, operand) in operands.iter().enumerate() {
        let at = arrays.len();
        arrays.push(Array::default());
        // SAFETY: as the caller promises.
        unsafe { operand.load(&mut arrays[at]) }.within(format_args!("{role} {index}"))?;
    }
    Ok(())
}
