//! The numpy group's functions on images: whole .npy files in memory, which come without a length.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::buffer::{Block, Fill};
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error};
use crate::ffi::guard::guard;
use crate::ffi::handles::OpaqueDataBuffer;
use crate::ffi::pointers::{self, described, raw_array, store};
use crate::io::Archive;
use crate::io::npy::{Header, Image, Item};
use crate::layout::shape_info;
use crate::os::Unforked;

/// The blocks that await `releaseNumpy`, by address.
fn lent() -> Unforked<MutexGuard<'static, BTreeMap<usize, Block>>> {
    static LENT: Mutex<BTreeMap<usize, Block>> = Mutex::new(BTreeMap::new());
    Unforked::new(|| LENT.lock().unwrap_or_else(PoisonError::into_inner))
}

fn lend(block: Block) -> *mut c_void {
    let address = block.address();
    lent().insert(address.addr(), block);
    address.cast()
}

/// Refuses what the NativeOps functions have no code for.
pub(super) fn ensure_nd4j_type(header: &Header) -> Result<()> {
    match header.item() {
        Item::Number(dtype) if dtype.is_complex() => {
            Err(error!(DType, "the array is {dtype}, and ND4J has no such type; nd_load reads it"))
        }
        _ => Ok(()),
    }
}

/// The header of an image, and the address of its payload.
unsafe fn parse(image: *mut c_void) -> Result<(Header, *mut c_void)> {
    // SAFETY: `image` is null or starts with a whole header, and no more than that is read.
    let mut input = unsafe { pointers::input(image, u64::MAX, "the image") }?;
    let header = Header::read(&mut input)?;
    ensure_nd4j_type(&header)?;
    Ok((header, image.wrapping_byte_add(input.position())))
}

/// [`parse`] for a caller who will use the payload as it lies.
pub(super) unsafe fn parse_native(image: *mut c_void) -> Result<(Header, *mut c_void)> {
    // SAFETY: `image` is null or starts with a whole .npy header.
    let (header, payload) = unsafe { parse(image) }?;
    let advice = "numpyFromFile and nd_load convert it";
    ensure!(!header.is_swapped(), Unsupported, "the image's byte order (big-endian) is not this machine's; {advice}");
    Ok((header, payload))
}

fn dtype_of(header: &Header) -> Result<DType> {
    match header.item() {
        Item::Number(dtype) => Ok(dtype),
        _ => Err(error!(DType, "the image holds strings of fixed width, and ND4J has no such type; nd_load reads it")),
    }
}

pub(super) fn element_size(header: &Header) -> Result<i32> {
    let bytes = header.item().bytes();
    i32::try_from(bytes).map_err(|_| error!(Memory, "an element size of {bytes} bytes overflows"))
}

unsafe fn shape_buffer(image: *mut c_void) -> Result<*mut c_void> {
    // SAFETY: `image` is null or starts with a whole .npy header.
    let (header, _) = unsafe { parse_native(image) }?;
    Ok(shape_info::intern(&shape_info::encode(dtype_of(&header)?, header.layout()))?.as_ptr().cast_mut().cast())
}

/// The header for the array that a shapeInfo describes. `word_size`, if given, must be its element size.
unsafe fn header_for(words: *mut c_void, word_size: Option<i64>) -> Result<Vec<u8>> {
    // SAFETY: `words` is null or a shapeInfo.
    let (dtype, layout) = unsafe { described(words.cast()) }?;
    ensure!(dtype != DType::Utf8, DType, "a header for strings depends on their lengths; nd_save writes them");
    if let Some(size) = word_size {
        ensure!(size == dtype.width() as i64, Argument, "wordSize {size} is not the size of {dtype}");
    }
    let header = Header::for_array(Item::Number(dtype), &layout)?;
    ensure_nd4j_type(&header)?;
    header.encode()
}

/// Reads a .npy file into a new image, or gives null. The image has version 1.0, this machine's byte order and a
/// payload that is complete and aligned to 64 bytes, whatever the file has. Free it with `releaseNumpy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn numpyFromFile(path: *const c_char) -> *mut c_void {
    guard("numpyFromFile", || {
        // SAFETY: `path` is null or a C string.
        let path = unsafe { pointers::path(path, "path") }?;
        let archive = Archive::open(path)?;
        let image = archive.image(archive.only()?)?;
        ensure_nd4j_type(&image.header).within(path.display())?;
        Ok(lend(image.block))
    })
}

/// A new image of the view whose first element is at `data`, or null. `wordSize` is the size of an element. It has
/// `numpyHeaderLength` bytes and then the elements. Free it with `releaseNumpy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn numpyFromNd4j(data: *mut c_void, shape_buffer: *mut c_void, word_size: i64) -> *mut c_void {
    // SAFETY: `shape_buffer` is null or a shapeInfo, and `data` null or the array that it describes.
    guard("numpyFromNd4j", || unsafe {
        header_for(shape_buffer, Some(word_size))?;
        Ok(lend(Image::of(&raw_array(data, shape_buffer.cast(), "data")?)?.block))
    })
}

/// The header of `numpyFromNd4j`'s image and then a NUL, which `*length` counts; or null. It states Fortran order for
/// an array that is dense in that order only, so a dense array's memory can follow it as it is. `data` is not used.
/// Free it with `releaseNumpy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn numpyHeaderForNd4j(
    _data: *mut c_void,
    shape_buffer: *mut c_void,
    word_size: i64,
    length: *mut i64,
) -> *mut c_void {
    // SAFETY: `shape_buffer` is null or a shapeInfo, and `length` null or writable.
    guard("numpyHeaderForNd4j", || unsafe {
        let header = header_for(shape_buffer, Some(word_size))?;
        let mut block = Block::allocate(header.len() + 1, Fill::Zeros)?;
        block.as_mut_slice()[..header.len()].copy_from_slice(&header);
        store(length, "length", block.bytes() as i64)?;
        Ok(lend(block))
    })
}

/// The number of bytes before the payload in `numpyFromNd4j`'s image, or 0 on failure. `dataBuffer` is not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn numpyHeaderLength(_data_buffer: *mut OpaqueDataBuffer, shape_buffer: *mut c_void) -> i64 {
    // SAFETY: `shape_buffer` is null or a shapeInfo.
    guard("numpyHeaderLength", || Ok(unsafe { header_for(shape_buffer, None) }?.len() as i64))
}

/// Frees what `numpyFromFile`, `numpyFromNd4j` or `numpyHeaderForNd4j` gave. Null is accepted; any other address is
/// an error.
#[unsafe(no_mangle)]
pub extern "C" fn releaseNumpy(npy_array: *mut c_void) {
    guard("releaseNumpy", || {
        let block = lent().remove(&npy_array.addr());
        ensure!(block.is_some() || npy_array.is_null(), Argument, "{npy_array:p} is not a live image of this library");
        Ok(())
    });
}

/// The cached shapeInfo, with dtype and order, of an image: a whole .npy file in memory. Null on failure, as for
/// strings, complex numbers and the other byte order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shapeBufferForNumpy(npy_array: *mut c_void) -> *mut c_void {
    // SAFETY: `npy_array` is null or starts with a whole .npy header.
    guard("shapeBufferForNumpy", || unsafe { shape_buffer(npy_array) })
}

/// The same as `shapeBufferForNumpy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shapeBufferForNumpyHeader(npy_array: *mut c_void) -> *mut c_void {
    // SAFETY: `npy_array` is null or starts with a whole .npy header.
    guard("shapeBufferForNumpyHeader", || unsafe { shape_buffer(npy_array) })
}

/// The address of the payload inside an image. Null on failure, as for complex numbers and the other byte order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dataPointForNumpy(npy_array: *mut c_void) -> *mut c_void {
    // SAFETY: `npy_array` is null or starts with a whole .npy header.
    guard("dataPointForNumpy", || Ok(unsafe { parse_native(npy_array) }?.1))
}

/// The same as `dataPointForNumpy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dataPointForNumpyHeader(npy_array: *mut c_void) -> *mut c_void {
    // SAFETY: `npy_array` is null or starts with a whole .npy header.
    guard("dataPointForNumpyHeader", || Ok(unsafe { parse_native(npy_array) }?.1))
}

/// The size in bytes of one element of an image, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn elementSizeForNpyArray(npy_array: *mut c_void) -> i32 {
    // SAFETY: `npy_array` is null or starts with a whole .npy header.
    guard("elementSizeForNpyArray", || element_size(&unsafe { parse(npy_array) }?.0))
}

/// The same as `elementSizeForNpyArray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn elementSizeForNpyArrayHeader(npy_array: *mut c_void) -> i32 {
    // SAFETY: `npy_array` is null or starts with a whole .npy header.
    guard("elementSizeForNpyArrayHeader", || element_size(&unsafe { parse(npy_array) }?.0))
}

/// The dtype code of an image, or 0 on failure, as for strings and complex numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dataTypeFromNpyHeader(numpy_header: *mut c_void) -> i32 {
    // SAFETY: `numpy_header` is null or a whole .npy header.
    guard("dataTypeFromNpyHeader", || Ok(dtype_of(&unsafe { parse(numpy_header) }?.0)?.code()))
}
