//! DLPack's structs, which `dlpack.h` declares for C, and the passage between them and arrays.

use std::ffi::c_void;
use std::ptr;

use super::nd::array::per_axis;
use super::pointers::{borrow, boxed};
use crate::array::{Array, ArrayHandle};
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::layout::{self, Dims, Layout, Order};

const MAJOR_VERSION: u32 = 1;
const READ_ONLY: u64 = 1;
const CPU: i32 = 1;
/// The devices whose memory the CPU can use: itself, and the pinned host memory of CUDA and of ROCm.
const HOSTS: [i32; 3] = [CPU, 3, 11];

#[repr(C)]
pub(super) struct Tensor {
    data: *mut c_void,
    device_type: i32,
    device_id: i32,
    rank: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    /// In elements. Null means row-major.
    strides: *const i64,
    byte_offset: u64,
}

/// The tensor of DLPack 1.0 and later.
#[repr(C)]
pub struct DLManagedTensorVersioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: Option<unsafe extern "C" fn(*mut Self)>,
    flags: u64,
    tensor: Tensor,
}

/// The tensor of earlier versions.
#[repr(C)]
pub struct DLManagedTensor {
    tensor: Tensor,
    context: *mut c_void,
    deleter: Option<unsafe extern "C" fn(*mut Self)>,
}

/// What the two have in common.
pub(super) trait Managed: Sized + 'static {
    fn new(tensor: Tensor, read_only: bool) -> Self;
    fn deleter(&self) -> Option<unsafe extern "C" fn(*mut Self)>;
    /// The tensor, and whether it is read-only.
    fn open(&self) -> Result<(&Tensor, bool)>;
}

impl Managed for DLManagedTensorVersioned {
    fn new(tensor: Tensor, read_only: bool) -> Self {
        let flags = if read_only { READ_ONLY } else { 0 };
        Self { version: [MAJOR_VERSION, 0], context: ptr::null_mut(), deleter: Some(delete), flags, tensor }
    }

    fn deleter(&self) -> Option<unsafe extern "C" fn(*mut Self)> {
        self.deleter
    }

    fn open(&self) -> Result<(&Tensor, bool)> {
        let [major, minor] = self.version;
        ensure!(major == MAJOR_VERSION, Unsupported, "DLPack {major}.{minor} is not version {MAJOR_VERSION}");
        Ok((&self.tensor, self.flags & READ_ONLY != 0))
    }
}

impl Managed for DLManagedTensor {
    fn new(tensor: Tensor, _read_only: bool) -> Self {
        Self { tensor, context: ptr::null_mut(), deleter: Some(delete) }
    }

    fn deleter(&self) -> Option<unsafe extern "C" fn(*mut Self)> {
        self.deleter
    }

    fn open(&self) -> Result<(&Tensor, bool)> {
        Ok((&self.tensor, false))
    }
}

/// DLPack's `DLDataTypeCode`.
fn code_of(dtype: DType) -> Option<u8> {
    match dtype {
        DType::Utf8 => None,
        DType::BF16 => Some(4),
        DType::Bool => Some(6),
        _ if dtype.is_complex() => Some(5),
        _ if dtype.is_float() => Some(2),
        _ => Some(dtype.is_unsigned().into()),
    }
}

/// A tensor that we handed out, with all that it points to.
#[repr(C)]
struct Exported<M> {
    managed: M,
    /// The shape, then the strides.
    words: Vec<i64>,
    array: Array,
}

unsafe extern "C" fn delete<M>(managed: *mut M) {
    if !managed.is_null() {
        // SAFETY: only `export` installs this deleter, on the first field of a boxed `Exported`.
        drop(unsafe { Box::from_raw(managed.cast::<Exported<M>>()) });
    }
}

/// A tensor on the memory of `array`, which it keeps alive until its deleter is called.
pub(super) fn export<M: Managed>(array: Array) -> Result<*mut M> {
    let (dtype, layout) = (array.dtype(), array.layout());
    let code = code_of(dtype).ok_or_else(|| error!(DType, "DLPack has no strings"))?;
    // DLPack lacks ND4J's array of rank 0 without an element.
    let (shape, strides) = if layout.is_nothing() { (&[0][..], &[1][..]) } else { (layout.shape(), layout.strides()) };
    let words: Vec<i64> = [bytemuck::cast_slice(shape), bytemuck::cast_slice(strides)].concat();
    let tensor = Tensor {
        data: if array.is_empty() { ptr::null_mut() } else { array.address()?.cast() },
        device_type: CPU,
        device_id: 0,
        rank: shape.len() as i32,
        code,
        bits: 8 * dtype.width() as u8,
        lanes: 1,
        shape: words.as_ptr(),
        strides: words[shape.len()..].as_ptr(),
        byte_offset: 0,
    };
    Ok(boxed(Exported { managed: M::new(tensor, !layout.is_injective()), words, array }).cast())
}

/// Someone else's tensor, which is deleted when this is dropped.
pub(super) struct Imported<M: Managed>(*mut M);

// SAFETY: DLPack lets any thread call a deleter, and nothing else is done with the pointer once it is shared.
unsafe impl<M: Managed> Send for Imported<M> {}
// SAFETY: as above.
unsafe impl<M: Managed> Sync for Imported<M> {}

impl<M: Managed> Drop for Imported<M> {
    fn drop(&mut self) {
        // SAFETY: `new` checked the pointer and was given the tensor, whose deleter is called only here.
        unsafe { (*self.0).deleter().inspect(|deleter| deleter(self.0)) };
    }
}

impl<M: Managed> Imported<M> {
    /// # Safety
    /// `managed` is null, or a valid tensor that has no other owner.
    pub unsafe fn new(managed: *mut M) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { borrow(managed, "tensor") }.map(|_| Self(managed))
    }

    /// The array on the tensor's memory; or a copy if that is read-only, since any array can be written.
    pub fn into_array(self) -> Result<Array> {
        // SAFETY: `new` checked the pointer. The tensor is last read before `self` is handed on.
        let (tensor, read_only) = unsafe { &*self.0 }.open()?;
        let &Tensor { device_type, rank, code, bits, lanes, .. } = tensor;
        ensure!(HOSTS.contains(&device_type), Unsupported, "the tensor is on device type {device_type}, not the CPU");
        let fits =
            |dtype: &DType| code_of(*dtype) == Some(code) && 8 * dtype.width() == usize::from(bits) && lanes == 1;
        let dtype = DType::ALL.into_iter().find(fits);
        let dtype =
            dtype.ok_or_else(|| error!(DType, "no dtype has DLPack's code {code}, {bits} bits, {lanes} lanes"))?;
        // SAFETY: a valid tensor has `rank` sizes.
        let shape: Dims = layout::sizes(unsafe { per_axis(rank, tensor.shape, "the shape") }?)?;
        let layout = match tensor.strides.is_null() {
            true => Layout::dense(&shape, Order::C)?,
            // SAFETY: and as many strides, if it has any.
            false => Layout::new(&shape, bytemuck::cast_slice(unsafe { per_axis(rank, tensor.strides, "strides") }?))?,
        };
        let first = tensor.data.cast::<u8>().wrapping_add(tensor.byte_offset as usize);
        // SAFETY: the tensor vouches for its elements until it is deleted. Read-only ones are only copied.
        let array = unsafe { ArrayHandle::wrap(first, dtype, layout, Some(Box::new(self))) }?.pin()?;
        if read_only { iter::duplicate(&array, dtype, array.layout().order()) } else { Ok(array) }
    }
}
