//! The random group: generators, and the ops that draw from them.

use std::cell::Cell;
use std::ffi::c_void;

use super::exec_args::exec;
use crate::error::Result;
use crate::ffi::guard::guard;
use crate::ffi::handles::{OpaqueDataBuffer, OpaqueRandomGenerator};
use crate::ffi::pointers::{borrow, boxed, release};
use crate::math::random::Generator;

unsafe fn generator<'a>(handle: *mut OpaqueRandomGenerator) -> Result<&'a Cell<Generator>> {
    // SAFETY: `handle` is null or a live generator that no other thread is using.
    Ok(&unsafe { borrow(handle, "the generator") }?.0)
}

unsafe fn next<T>(handle: *mut OpaqueRandomGenerator, draw: impl FnOnce(Generator, i64) -> T) -> Result<T> {
    // SAFETY: `handle` is null or a live generator that no other thread is using.
    let cell = unsafe { generator(handle) }?;
    let mut state = cell.get();
    let value = state.next(draw);
    cell.set(state);
    Ok(value)
}

/// As in ND4J, only the low 32 bits of `index` count.
fn unit<T: From<f32>>(generator: Generator, index: i64) -> T {
    generator.unit(index as u32).into()
}

/// A new generator, with states as `setRandomGeneratorStates` sets them. Free it with `deleteRandomGenerator`.
#[unsafe(no_mangle)]
pub extern "C" fn createRandomGenerator(root_seed: i64, node_seed: i64) -> *mut OpaqueRandomGenerator {
    guard("createRandomGenerator", || Ok(boxed(OpaqueRandomGenerator(Generator::new(root_seed, node_seed).into()))))
}

/// Sets both states. A root of 0 means the time in milliseconds, and a node of 0 means 1298567341.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setRandomGeneratorStates(ptr: *mut OpaqueRandomGenerator, root_seed: i64, node_seed: i64) {
    guard("setRandomGeneratorStates", || {
        // SAFETY: `ptr` is null or a live generator that no other thread is using.
        unsafe { generator(ptr) }.map(|cell| cell.set(Generator::new(root_seed, node_seed)))
    });
}

/// The root state, which never advances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorRootState(ptr: *mut OpaqueRandomGenerator) -> i64 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorRootState", || Ok(unsafe { generator(ptr) }?.get().root()))
}

/// The node state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorNodeState(ptr: *mut OpaqueRandomGenerator) -> i64 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorNodeState", || Ok(unsafe { generator(ptr) }?.get().node()))
}

/// The value in [0, 1) at `index`. The state does not advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorRelativeFloat(ptr: *mut OpaqueRandomGenerator, index: i64) -> f32 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorRelativeFloat", || Ok(unit(unsafe { generator(ptr) }?.get(), index)))
}

/// The value in [0, 1) at `index`. The state does not advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorRelativeDouble(ptr: *mut OpaqueRandomGenerator, index: i64) -> f64 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorRelativeDouble", || Ok(unit(unsafe { generator(ptr) }?.get(), index)))
}

/// The non-negative integer at `index`. The state does not advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorRelativeInt(ptr: *mut OpaqueRandomGenerator, index: i64) -> i32 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorRelativeInt", || Ok(Generator::int(unsafe { generator(ptr) }?.get(), index)))
}

/// The non-negative integer at `index`. The state does not advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorRelativeLong(ptr: *mut OpaqueRandomGenerator, index: i64) -> i64 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorRelativeLong", || Ok(Generator::long(unsafe { generator(ptr) }?.get(), index)))
}

/// The next value in [0, 1). The state advances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorNextFloat(ptr: *mut OpaqueRandomGenerator) -> f32 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorNextFloat", || unsafe { next(ptr, unit) })
}

/// The next value in [0, 1). The state advances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorNextDouble(ptr: *mut OpaqueRandomGenerator) -> f64 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorNextDouble", || unsafe { next(ptr, unit) })
}

/// The next non-negative integer. The state advances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorNextInt(ptr: *mut OpaqueRandomGenerator) -> i32 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorNextInt", || unsafe { next(ptr, Generator::int) })
}

/// The next non-negative integer. The state advances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getRandomGeneratorNextLong(ptr: *mut OpaqueRandomGenerator) -> i64 {
    // SAFETY: `ptr` is null or a live generator that no other thread is using.
    guard("getRandomGeneratorNextLong", || unsafe { next(ptr, Generator::long) })
}

/// Frees a generator from `createRandomGenerator`. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteRandomGenerator(ptr: *mut OpaqueRandomGenerator) {
    // SAFETY: `ptr` is null or came from `createRandomGenerator`, and is not used again.
    guard("deleteRandomGenerator", || unsafe { release(ptr) });
}

/// A new generator with both states set to `seed`. Free it with `destroyRandom`.
#[unsafe(no_mangle)]
pub extern "C" fn initRandom(
    _extra_pointers: *mut *mut c_void,
    seed: i64,
    _number_of_elements: i64,
    _pointer_to_buffer: *mut c_void,
) -> *mut c_void {
    createRandomGenerator(seed, seed).cast()
}

/// `setRandomGeneratorStates` with `seed` and 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn refreshBuffer(_extra_pointers: *mut *mut c_void, seed: i64, pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live generator that no other thread is using.
    guard("refreshBuffer", || unsafe { generator(pointer.cast()) }.map(|cell| cell.set(Generator::new(seed, 0))));
}

/// `setRandomGeneratorStates` with `seed` and 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reSeedBuffer(_extra_pointers: *mut *mut c_void, seed: i64, pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live generator that no other thread is using.
    guard("reSeedBuffer", || unsafe { generator(pointer.cast()) }.map(|cell| cell.set(Generator::new(seed, 0))));
}

/// Frees a generator from `initRandom`. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn destroyRandom(pointer: *mut c_void) {
    // SAFETY: `pointer` is null or came from `initRandom`, and is not used again.
    guard("destroyRandom", || unsafe { release(pointer.cast::<OpaqueRandomGenerator>()) });
}

/// Fills a floating z from the `OpaqueRandomGenerator` in `state`, and advances it. `extraParams` has the dtype of z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execRandom(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    state: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!("execRandom", Random op_num, => z(z, z_shape), extra_params,
        generator: Some(generator(state.cast())?));
}

/// `execRandom` for an op that reads x, which may be z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execRandom2(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    state: *mut c_void,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!("execRandom2", Random op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        generator: Some(generator(state.cast())?));
}

/// `execRandom` for an op that reads x and y. The normal and binomial ops take y for means or probabilities, unless
/// it is z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execRandom3(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    state: *mut c_void,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!("execRandom3", Random op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params,
        generator: Some(generator(state.cast())?));
}
