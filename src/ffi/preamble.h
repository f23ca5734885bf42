/* nativeops: n-dimensional arrays, NumPy files and ND4J's NativeOps behind a C ABI. C99 and C++.
 *
 * Generated from the doc comments in src/ffi by `make header`. Do not edit.
 *
 * Linking   pkg-config nativeops, or dlopen. The library is never unloaded, since its threads outlive dlclose.
 * Errors    An nd_ function returns an nd_status, and nd_last_error gives the message. A NativeOps function sets
 *           lastErrorCode and returns 0 or null. Errors are per thread. A failed call leaves its outputs as they were.
 * Pointers  Every pointer is either null, which is checked, or valid for what its function says. A handle must not
 *           be used after it is freed. A bare address comes without a length, so its extent cannot be checked.
 * Threads   Any thread may call any function, also in the child of a fork. Threads may share an array as long as
 *           none of them writes it.
 * Aliasing  An output may be an input or overlap one in any way: inputs are read as they were before the call.
 *           Lists of arguments, indices and offsets must lie outside the outputs.
 *
 * Define ND_NO_NATIVEOPS to hide the NativeOps functions, whose short names (sort, shuffle) can collide with yours.
 */
#ifndef NATIVEOPS_H
#define NATIVEOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A counted reference to a storage, plus a byte offset into it. */
typedef struct OpaqueDataBuffer OpaqueDataBuffer;

/* A random generator. One thread uses it at a time. */
typedef struct OpaqueRandomGenerator OpaqueRandomGenerator;

/* DLPack's tensors. Include dlpack.h, before or after this header, to look inside them. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* The named arguments of nd_call, in C: (nd_param[]){ND_INTS("axis", 0, 1), ND_INT("keepdims", true)}. */
#ifndef __cplusplus
#define ND_INT(name, value) {name, ND_PARAM_INT, 0, value, 0, NULL}
#define ND_FLOAT(name, value) {name, ND_PARAM_FLOAT, 0, 0, value, NULL}
#define ND_TEXT(name, value) {name, ND_PARAM_TEXT, 0, 0, 0, value}
#define ND_LIST(name, kind, type, ...) {name, kind, sizeof((type[]){__VA_ARGS__}) / 8, 0, 0, (type[]){__VA_ARGS__}}
#define ND_INTS(name, ...) ND_LIST(name, ND_PARAM_INTS, int64_t, __VA_ARGS__)
#define ND_FLOATS(name, ...) ND_LIST(name, ND_PARAM_FLOATS, double, __VA_ARGS__)
#endif
