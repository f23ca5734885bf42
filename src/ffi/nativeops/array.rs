//! The array group: joining, averaging and inspecting arrays, and moving their TADs.

use std::cell::Cell;
use std::ffi::c_void;

use crate::array::Array;
use crate::error::{Result, Within, ensure};
use crate::ffi::guard::guard;
use crate::ffi::handles::{CBool, OpaqueDataBuffer};
use crate::ffi::lists::{List, collected};
use crate::ffi::pointers::{buffer_array, count, described, list, raw_array, raw_dense, raw_view, store};
use crate::iter;
use crate::layout::Order;
use crate::layout::tad::TadPack;
use crate::nd4j::tads::{self, Tads};
use crate::nd4j::{Call, Positional, ensemble, inspect, registry};
use crate::ops::{Goal, Outputs};

/// What `each` makes of the numbers of `len` arrays. An error names the number.
fn per_array<T>(len: usize, each: impl Fn(usize) -> Result<T>) -> Result<List<T>> {
    collected((0..len).map(|index| each(index).within(format_args!("array {index}"))))
}

/// The TADs of `array`. There are as many as fill it.
unsafe fn tads_of<'a>(array: Array, shape_info: *const i64, offsets: *const i64) -> Result<Tads<'a>> {
    // SAFETY: `shape_info` is null or a shapeInfo.
    let layout = unsafe { described(shape_info) }.within("the TADs")?.1;
    let count = array.len().checked_div(layout.len()).unwrap_or(0);
    ensure!(count * layout.len() == array.len(), Shape, "TADs of shape {:?} do not make up {array}", layout.shape());
    let count = TadPack::count_at(offsets).map_or(count, |known| known.min(count));
    // SAFETY: `offsets` is null or holds an offset for each of the TADs that fill `array`.
    Ok(Tads { array, layout, offsets: unsafe { list(offsets, count, "the TAD offsets") }? })
}

/// The TADs at `offsets` from a bare address. Their array is the run of memory that they span, and the offsets are
/// changed to count from its start.
unsafe fn tads_at<'a>(
    data: *mut c_void,
    shape_info: *const i64,
    offsets: &'a mut [i64],
    name: &str,
) -> Result<Tads<'a>> {
    // SAFETY: `shape_info` is null or a shapeInfo.
    let (dtype, layout) = unsafe { described(shape_info) }.within(name)?;
    ensure!(!data.is_null() || layout.is_empty(), Argument, "{name} is null");
    let (before, after) = layout.reach();
    let low = offsets.iter().min().map_or(0, |low| low.saturating_sub(before as i64));
    let high = offsets.iter().max().map_or(0, |high| high.saturating_add(after as i64));
    let fits = |offset: i64| offset.unsigned_abs() < (isize::MAX as usize / dtype.width()) as u64;
    ensure!(fits(low) && fits(high), Memory, "the offsets of {name} overflow");
    let start = data.wrapping_byte_offset(low as isize * dtype.width() as isize);
    // SAFETY: the TADs lie in one allocation at `data`, so the run from the lowest to the highest does too.
    let array = unsafe { raw_dense(start, dtype, &[high.abs_diff(low) as usize], name) }?;
    offsets.iter_mut().for_each(|offset| *offset -= low);
    Ok(Tads { array, layout, offsets })
}

/// The `n` dense arrays at the addresses in `x`.
unsafe fn ensemble_of(x: *mut *mut c_void, shape_info: *const i64, n: i32, length: i64) -> Result<List<Array>> {
    // SAFETY: `shape_info` is null or a shapeInfo, and `x` null or a list of `n` addresses.
    let ((dtype, layout), addresses) = unsafe { (described(shape_info).within("x")?, list(x, n, "x")?) };
    let (shape, dense) = (layout.shape(), layout.is_dense(Order::C) || layout.is_dense(Order::F));
    ensure!(dense, Shape, "x with shape {shape:?} and strides {:?} is not dense", layout.strides());
    ensure!(layout.len() == count(length, "length")?, Shape, "length {length} is not that of x, of shape {shape:?}");
    // SAFETY: each address is null or holds an array of this dtype and layout.
    per_array(addresses.len(), |index| unsafe { raw_view(addresses[index], dtype, layout.clone(), "x") })
}

/// Joins `numArrays` arrays along `dimension` into `results`, as the op "concat" does. The TAD pointers are not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn specialConcat(
    _extra_pointers: *mut *mut c_void,
    dimension: i32,
    num_arrays: i32,
    data: *mut *mut c_void,
    input_shape_info: *mut *mut c_void,
    results: *mut c_void,
    result_shape_info: *const i64,
    _tad_pointers: *mut *mut c_void,
    _tad_offsets: *mut *mut c_void,
) {
    // SAFETY: the lists hold `num_arrays` entries, and each address holds what its shapeInfo describes.
    guard("specialConcat", || unsafe {
        let (data, shapes) = (list(data, num_arrays, "data")?, list(input_shape_info, num_arrays, "inputShapeInfo")?);
        let inputs = &per_array(data.len(), |index| raw_array(data[index], shapes[index].cast(), "data"))?;
        let supplied = &[Some(raw_array(results, result_shape_info, "results")?)];
        let lists = Positional { ints: &[dimension.into()], ..Positional::default() };
        let goal = Goal::Run(Outputs { supplied, ..Outputs::default() });
        registry::by_name("concat")?.submit(&Call::new(inputs, lists, &Cell::default(), goal)).map(drop)
    });
}

/// Copies TAD number `indexes[i]` of `x` to TAD `i` of `z`, for `i` below `n`. An index out of range is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pullRows(
    _extra_pointers: *mut *mut c_void,
    x: *mut OpaqueDataBuffer,
    x_shape_info: *const i64,
    _dx_shape_info: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape_info: *const i64,
    _dz_shape_info: *const i64,
    n: i64,
    indexes: *mut i64,
    tad_shape_info: *const i64,
    tad_offsets: *const i64,
    z_tad_shape_info: *const i64,
    z_tad_offsets: *const i64,
) {
    // SAFETY: `x` and `z` are null or live, each with its shapeInfo and TAD pack, and `indexes` holds `n` numbers.
    guard("pullRows", || unsafe {
        let source = tads_of(buffer_array(x, x_shape_info, "x")?, tad_shape_info, tad_offsets)?;
        let target = tads_of(buffer_array(z, z_shape_info, "z")?, z_tad_shape_info, z_tad_offsets)?;
        tads::pull(source, list(indexes, n, "indexes")?, target)
    });
}

/// Stores the mean of `n` dense arrays of `length` elements, which share `xShapeInfo`, in `z` unless that is null,
/// and in each of the arrays if `propagate`. An integer mean truncates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn average(
    _extra_pointers: *mut *mut c_void,
    x: *mut *mut c_void,
    x_shape_info: *const i64,
    _dx: *mut *mut c_void,
    _dx_shape_info: *const i64,
    z: *mut c_void,
    z_shape_info: *const i64,
    _dz: *mut c_void,
    _dz_shape_info: *const i64,
    n: i32,
    length: i64,
    propagate: CBool,
) {
    // SAFETY: `x` lists `n` arrays as `x_shape_info` describes, and `z` is null or as `z_shape_info` describes.
    guard("average", || unsafe {
        let target = (!z.is_null()).then(|| raw_array(z, z_shape_info, "z")).transpose()?;
        ensemble::average(&ensemble_of(x, x_shape_info, n, length)?, target.as_ref(), propagate != 0)
    });
}

/// Adds `n` dense arrays of `length` elements, which share `xShapeInfo`, to the values of `z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn accumulate(
    _extra_pointers: *mut *mut c_void,
    x: *mut *mut c_void,
    x_shape_info: *const i64,
    _dx: *mut *mut c_void,
    _dx_shape_info: *const i64,
    z: *mut c_void,
    z_shape_info: *const i64,
    _dz: *mut c_void,
    _dz_shape_info: *const i64,
    n: i32,
    length: i64,
) {
    // SAFETY: `x` lists `n` arrays as `x_shape_info` describes, and `z` is null or as `z_shape_info` describes.
    guard("accumulate", || unsafe {
        ensemble::accumulate(&ensemble_of(x, x_shape_info, n, length)?, &raw_array(z, z_shape_info, "z")?)
    });
}

/// In each of the `n` arrays in `x`, for ascending `r`, exchanges TADs `r` and `shuffleMap[r]` unless that is negative.
/// The TADs of a vector are its elements. All arrays need as many TADs as the map has entries. `z` is not used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shuffle(
    _extra_pointers: *mut *mut c_void,
    x: *mut *mut c_void,
    x_shape_info: *mut *mut c_void,
    _dx: *mut *mut c_void,
    _dx_shape_info: *mut *mut c_void,
    _z: *mut *mut c_void,
    _z_shape_info: *mut *mut c_void,
    _dz: *mut *mut c_void,
    _dz_shape_info: *mut *mut c_void,
    n: i32,
    shuffle_map: *mut i32,
    tad_shape_info: *mut *mut c_void,
    tad_offsets: *mut *mut c_void,
) {
    // SAFETY: the lists give `n` arrays with their shapeInfos and TAD packs; `shuffle_map` has an entry for each TAD.
    guard("shuffle", || unsafe {
        let (data, shapes) = (list(x, n, "x")?, list(x_shape_info, n, "xShapeInfo")?);
        let (tad_shapes, offsets) = (list(tad_shape_info, n, "tadShapeInfo")?, list(tad_offsets, n, "tadOffsets")?);
        let arrays = per_array(data.len(), |k| {
            tads_of(raw_array(data[k], shapes[k].cast(), "x")?, tad_shapes[k].cast(), offsets[k].cast())
        })?;
        let count = arrays.first().map_or(0, |x| if x.array.rank() == 1 { x.array.len() } else { x.offsets.len() });
        tads::shuffle(&arrays, list(shuffle_map, count, "shuffleMap")?)
    });
}

/// Copies TAD `i` of `tensor` to the array at `targets[i]`. All targets have the dtype and layout of `zShapeInfo`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tear(
    _extras: *mut *mut c_void,
    tensor: *mut OpaqueDataBuffer,
    x_shape_info: *const i64,
    _dx_shape_info: *const i64,
    targets: *mut *mut c_void,
    z_shape_info: *const i64,
    tad_shape_info: *const i64,
    tad_offsets: *const i64,
) {
    // SAFETY: `tensor` is null or live, with its shapeInfo and TAD pack; `targets` has an array for each TAD.
    guard("tear", || unsafe {
        let source = tads_of(buffer_array(tensor, x_shape_info, "tensor")?, tad_shape_info, tad_offsets)?;
        let targets = list(targets, source.offsets.len(), "targets")?;
        tads::tear(&source, &per_array(targets.len(), |index| raw_array(targets[index], z_shape_info, "targets"))?)
    });
}

/// For `i` below `numOfUpdates` in turn, updates TAD `hIndices[i]` of `hX` with TAD `i` of `hY`. The shapeInfos of both
/// describe one TAD. `opCode` is 0 add, 1 subtract, 2 multiply, 3 divide, 4 and 5 their reverses (y - x, y / x),
/// 6 assign. A negative index is an error; so is one too large, if `hxOffsets` came from `getPrimaryOffsets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scatterUpdate(
    _extra_pointers: *mut *mut c_void,
    op_code: i32,
    num_of_updates: i32,
    h_x: *mut c_void,
    h_x_shape_info: *const i64,
    hx_offsets: *const i64,
    _d_x: *mut c_void,
    _d_x_shape_info: *const i64,
    _dx_offsets: *const i64,
    h_y: *mut c_void,
    h_y_shape_info: *const i64,
    hy_offsets: *const i64,
    _d_y: *mut c_void,
    _d_y_shape_info: *const i64,
    _dy_offsets: *const i64,
    h_indices: *mut c_void,
    h_indices_shape_info: *const i64,
    _d_indices: *mut c_void,
    _d_indices_shape_info: *const i64,
) {
    /// The entries of a list of offsets, which is taken to be long enough unless it is known.
    unsafe fn picked(offsets: *const i64, indices: &[i64], name: &str) -> Result<Vec<i64>> {
        let needed = || indices.iter().max().map_or(0, |&last| last.max(0) as usize + 1);
        // SAFETY: `offsets` is null, a pack's, or long enough for the greatest of `indices`.
        tads::pick(unsafe { list(offsets, TadPack::count_at(offsets).unwrap_or_else(needed), name) }?, indices)
    }

    // SAFETY: `h_indices` is as its shapeInfo describes, and `h_x` and `h_y` hold a TAD at each offset that is used.
    guard("scatterUpdate", || unsafe {
        let (listed, updates) =
            (raw_array(h_indices, h_indices_shape_info, "hIndices")?, count(num_of_updates, "numOfUpdates")?);
        ensure!(listed.dtype().is_integer(), DType, "hIndices must hold integers, but is {listed}");
        ensure!(updates <= listed.len(), Shape, "{updates} updates need more indices than {listed}");
        let mut indices = iter::to_vec::<i64>(&listed)?;
        indices.truncate(updates);
        let mut x_offsets = picked(hx_offsets, &indices, "hxOffsets")?;
        indices.iter_mut().zip(0..).for_each(|(index, number)| *index = number);
        let mut y_offsets = picked(hy_offsets, &indices, "hyOffsets").within("hY")?;
        let targets = tads_at(h_x, h_x_shape_info, &mut x_offsets, "hX")?;
        tads::update(op_code, &targets, tads_at(h_y, h_y_shape_info, &mut y_offsets, "hY")?)
    });
}

/// Fills the 72 bytes at `debugInfo`. Four doubles: minimum and maximum (without NaN), mean, and population standard
/// deviation. Five int64 counts: zero (within 1e-5), positive, negative, infinite, NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn inspectArray(
    _extra_pointers: *mut *mut c_void,
    buffer: *mut c_void,
    shape_info: *mut i64,
    _special_buffer: *mut c_void,
    _special_shape_info: *mut i64,
    debug_info: *mut c_void,
) {
    // SAFETY: `buffer` is null or as `shape_info` describes, and `debug_info` null or 72 writable bytes.
    guard("inspectArray", || unsafe {
        store(debug_info.cast(), "debugInfo", inspect::inspect(&raw_array(buffer, shape_info, "buffer")?)?)
    });
}
