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

/**
 * The highest rank of an array.
 */
#define ND_MAX_RANK 32

/**
 * An `nd_param` whose `integer` holds an integer, a truth value or an `nd_dtype`.
 */
#define ND_PARAM_INT 0

/**
 * An `nd_param` whose `integer` holds the bits of a `uint64_t`.
 */
#define ND_PARAM_UNSIGNED 1

/**
 * An `nd_param` whose `real` holds a float.
 */
#define ND_PARAM_FLOAT 2

/**
 * An `nd_param` whose `data` is `count` values of `int64_t`.
 */
#define ND_PARAM_INTS 3

/**
 * An `nd_param` whose `data` is `count` values of `double`.
 */
#define ND_PARAM_FLOATS 4

/**
 * An `nd_param` whose `data` is a C string, such as the word for a choice.
 */
#define ND_PARAM_TEXT 5

/**
 * For `nd_model_report`: a table of the steps, with their shapes.
 */
#define ND_REPORT_PLAN 0

/**
 * For `nd_model_report`: that table with the time of each step, and of each kind of step.
 */
#define ND_REPORT_TIMES 1

/**
 * For `nd_model_report`: the times as JSON, in Chrome's trace event format.
 */
#define ND_REPORT_TRACE 2

/**
 * A flag of a packed call: an output that is not given is the input with the same number.
 */
#define ND_PACKED_IN_PLACE 1

/**
 * A flag of a packed call: an output need only have the right number of elements.
 */
#define ND_PACKED_ANY_SHAPE 2

/**
 * What an `nd_lapacke_` function returns if it has no room for its temporaries. Otherwise it returns LAPACK's
 * `info`: 0, or minus the position of a bad argument, or the positive number that its entry explains. An input that
 * holds NaN is a bad argument, and so is one with an infinity for `gesvd`, `gesdd`, `syev` and `geev`.
 */
#define ND_LAPACK_MEMORY_ERROR -1010

/**
 * An open file of named arrays. Many threads may load from it at once. Closed with `nd_archive_close`.
 */
typedef struct nd_archive nd_archive;

/**
 * An n-dimensional array: a dtype, a shape and strides over shared memory. Every array that a function
 * gives you, views included, is freed with `nd_free`; the memory goes with its last user.
 */
typedef struct nd_array nd_array;

/**
 * A model that is ready to run. Many threads may run it at once. Freed with `nd_model_free`.
 */
typedef struct nd_model nd_model;

/**
 * An element type. The codes are ND4J's, so the NativeOps functions take them too.
 */
typedef int32_t nd_dtype;

/**
 * `ND_OK` or one of the `ND_ERROR_` codes. After an error, `nd_last_error` says what went wrong.
 */
typedef int32_t nd_status;

/**
 * Process-wide counters. Later versions only add fields at the end.
 */
typedef struct nd_counters {
  /**
   * Blocks of array memory that the library owns now.
   */
  int64_t live_buffers;
  /**
   * Bytes in those blocks.
   */
  int64_t live_bytes;
  /**
   * Bytes copied so far into temporary arrays and grown buffers: copies that no caller asked for.
   */
  int64_t bytes_copied;
  /**
   * Requests for a shapeInfo that was cached already.
   */
  int64_t shape_hits;
  /**
   * Requests that added a shapeInfo.
   */
  int64_t shape_misses;
  /**
   * Bytes of cached shapeInfos, which are never freed.
   */
  int64_t shape_bytes;
  /**
   * Requests for a TAD pack that was cached already.
   */
  int64_t tad_hits;
  /**
   * Requests that added a TAD pack.
   */
  int64_t tad_misses;
  /**
   * Bytes of cached TAD packs, which are never freed.
   */
  int64_t tad_bytes;
  /**
   * The most live bytes so far. They are noted here, and whenever a block of 64 KiB or more is allocated.
   */
  int64_t peak_bytes;
  /**
   * Bytes of freed blocks that are kept for the next arrays.
   */
  int64_t cached_bytes;
} nd_counters;

/**
 * Called with its context when the library has finished with wrapped memory, on whichever thread frees the
 * last array that uses it.
 */
typedef void (*nd_release)(void *context);

/**
 * What `nd_describe` tells. The pointers are valid until the array is freed.
 */
typedef struct nd_info {
  /**
   * The element type.
   */
  nd_dtype dtype;
  /**
   * The number of axes.
   */
  int32_t rank;
  /**
   * The number of elements.
   */
  int64_t length;
  /**
   * The size of each axis.
   */
  const int64_t *shape;
  /**
   * The step along each axis, in elements.
   */
  const int64_t *strides;
  /**
   * The element at index 0 of every axis. Null for strings and for empty arrays.
   */
  void *data;
} nd_info;

/**
 * A named argument of `nd_call`. In C, write one with `ND_INT`, `ND_FLOAT`, `ND_INTS`, `ND_FLOATS` or `ND_TEXT`.
 */
typedef struct nd_param {
  /**
   * The parameter's name in the op reference.
   */
  const char *name;
  /**
   * One of the `ND_PARAM_` codes, which says which of the other fields count.
   */
  int32_t kind;
  /**
   * The length of a list.
   */
  int32_t count;
  /**
   * An integer.
   */
  int64_t integer;
  /**
   * A float.
   */
  double real;
  /**
   * A list or a text.
   */
  const void *data;
} nd_param;

/**
 * The arguments of one of ND4J's ops, besides its arrays. Zero the struct and set what the op needs; the op reference
 * says what each means.
 */
typedef struct nd_args {
  /**
   * Integer arguments: axes, sizes and modes.
   */
  const int64_t *ints;
  /**
   * How many there are.
   */
  int32_t int_count;
  /**
   * Floating arguments.
   */
  const double *floats;
  /**
   * How many there are.
   */
  int32_t float_count;
  /**
   * Boolean arguments.
   */
  const bool *bools;
  /**
   * How many there are.
   */
  int32_t bool_count;
  /**
   * Dtype arguments.
   */
  const nd_dtype *dtypes;
  /**
   * How many there are.
   */
  int32_t dtype_count;
} nd_args;

/**
 * How `nd_save_nd4j` writes. Zero the struct and set what differs.
 */
typedef struct nd_stream_options {
  /**
   * Null for "MIXED_DATA_TYPES", which ND4J reads from 1.0.0-beta4 on. For older releases "LONG_SHAPE", "JAVACPP",
   * "HEAP" or "DIRECT", which hold float16, float32 and float64.
   */
  const char *mode;
  /**
   * Null, "GZIP" or "NOOP"; or, for floats and at a loss, "FLOAT16", "FLOAT8", "INT16", "INT8", "UINT8" or
   * "THRESHOLD".
   */
  const char *compression;
  /**
   * The magnitude that "THRESHOLD" stores for each element that reaches it. The others become 0.
   */
  float threshold;
} nd_stream_options;

/**
 * An input or an output of a model. What it points to is valid until the model is freed.
 */
typedef struct nd_port {
  /**
   * In UTF-8.
   */
  const char *name;
  /**
   * 0 if any real dtype will do, or if the model does not say.
   */
  nd_dtype dtype;
  /**
   * -1 if the model does not say.
   */
  int32_t rank;
  /**
   * The size of each axis, or -1 where it may be any.
   */
  const int64_t *shape;
  /**
   * The name of each axis that may have any size, such as "batch", or an empty string.
   */
  const char *const *axis_names;
  /**
   * 1 for an input that may be left out, and otherwise 0. Those come after the others.
   */
  int32_t is_optional;
} nd_port;

/**
 * A factor or a result of the `nd_blas_` functions. With real arrays `im` is 0.
 */
typedef struct nd_complex {
  /**
   * The real part.
   */
  double re;
  /**
   * The imaginary part.
   */
  double im;
} nd_complex;

/**
 * `ND_NO_TRANS`, `ND_TRANS` or `ND_CONJ_TRANS`: what op(A) does to A.
 */
typedef int32_t nd_blas_transpose;

/**
 * `ND_ROW_MAJOR` or `ND_COL_MAJOR`. This and the next four types take the values of cblas.h's enums, and of
 * `LAPACK_ROW_MAJOR` and `LAPACK_COL_MAJOR`, so those can be passed too.
 *
 * The `nd_cblas_` and `nd_lapacke_` functions have the standard signatures and meanings. Complex numbers are passed
 * by address. As in the standard, and unlike elsewhere in this library, an output must not overlap an input.
 * A bad argument changes no output and sets the thread's last error, which `nd_has_error` tells of.
 */
typedef int32_t nd_blas_layout;

/**
 * `ND_UPPER` or `ND_LOWER`: the triangle that is used.
 */
typedef int32_t nd_blas_uplo;

/**
 * `ND_NON_UNIT` or `ND_UNIT`.
 */
typedef int32_t nd_blas_diag;

/**
 * `ND_LEFT` or `ND_RIGHT`: the side on which A multiplies.
 */
typedef int32_t nd_blas_side;

/**
 * The call succeeded.
 */
#define ND_OK 0

/**
 * A null or closed handle, an unknown op, or a value out of range.
 */
#define ND_ERROR_ARGUMENT 1

/**
 * Shapes that do not fit together, or a view that does not fit its storage.
 */
#define ND_ERROR_SHAPE 2

/**
 * A dtype that is unknown, or that the call does not take.
 */
#define ND_ERROR_DTYPE 3

/**
 * A valid request that this library does not serve.
 */
#define ND_ERROR_UNSUPPORTED 4

/**
 * A size that overflows or exceeds memory.
 */
#define ND_ERROR_MEMORY 5

/**
 * The operating system refused a file operation.
 */
#define ND_ERROR_IO 6

/**
 * A file whose content is malformed.
 */
#define ND_ERROR_FORMAT 7

/**
 * A bug in this library.
 */
#define ND_ERROR_INTERNAL 8

/**
 * One byte; any value but 0 is true.
 */
#define ND_BOOL 1

/**
 * IEEE 754 half precision.
 */
#define ND_FLOAT16 3

/**
 * `float`.
 */
#define ND_FLOAT32 5

/**
 * `double`.
 */
#define ND_FLOAT64 6

/**
 * `int8_t`.
 */
#define ND_INT8 7

/**
 * `int16_t`.
 */
#define ND_INT16 8

/**
 * `int32_t`.
 */
#define ND_INT32 9

/**
 * `int64_t`.
 */
#define ND_INT64 10

/**
 * `uint8_t`.
 */
#define ND_UINT8 11

/**
 * `uint16_t`.
 */
#define ND_UINT16 12

/**
 * `uint32_t`.
 */
#define ND_UINT32 13

/**
 * `uint64_t`.
 */
#define ND_UINT64 14

/**
 * The upper half of a `float`.
 */
#define ND_BFLOAT16 17

/**
 * Strings of any length; see `nd_from_strings` and `nd_string_at`.
 */
#define ND_STRING 50

/**
 * Two `float`s, the real part and then the imaginary, as in C's `float _Complex`. ND4J has no such type.
 */
#define ND_COMPLEX64 60

/**
 * Two `double`s, as in C's `double _Complex`. ND4J has no such type.
 */
#define ND_COMPLEX128 61

/**
 * The elements of a row are adjacent.
 */
#define ND_ROW_MAJOR 101

/**
 * The elements of a column are adjacent.
 */
#define ND_COL_MAJOR 102

/**
 * The matrix as it is.
 */
#define ND_NO_TRANS 111

/**
 * Its transpose.
 */
#define ND_TRANS 112

/**
 * The conjugate of its transpose.
 */
#define ND_CONJ_TRANS 113

/**
 * The upper triangle.
 */
#define ND_UPPER 121

/**
 * The lower triangle.
 */
#define ND_LOWER 122

/**
 * The diagonal is read.
 */
#define ND_NON_UNIT 131

/**
 * The diagonal counts as ones, and is not read.
 */
#define ND_UNIT 132

/**
 * A is the left factor.
 */
#define ND_LEFT 141

/**
 * A is the right factor.
 */
#define ND_RIGHT 142

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of the calling thread's last error, or an empty string. Never null, and valid until that
 * thread's next error.
 */
const char *nd_last_error(void);

/**
 * NumPy's name for a dtype, such as "float32", or "unknown". The library owns the text.
 */
const char *nd_dtype_name(nd_dtype dtype);

/**
 * Stores the number of bytes of one element. String storage is counted in bytes, so strings give 1.
 */
nd_status nd_dtype_size(nd_dtype dtype, size_t *size);

/**
 * The library's version, such as "0.1.0". The library owns the text.
 */
const char *nd_version(void);

/**
 * The instruction set in use: "baseline", "avx2" or "avx512". The environment variable `NATIVEOPS_SIMD` can
 * name a lower one than the CPU has. The library owns the text.
 */
const char *nd_instruction_set(void);

/**
 * One line about this build, for logs: version, instruction set and BLAS provider. The library owns the text.
 */
const char *nd_build_info(void);

/**
 * How many threads one call may use, the caller's included. It starts as `SD_MASTER_THREADS`, else as
 * `OMP_NUM_THREADS`, else as the number of cores that the process's affinity mask and container quota allow. It is
 * never above `nd_total_threads`.
 */
int32_t nd_threads(void);

/**
 * Sets `nd_threads` and `nd_total_threads` for the whole process, to at most 1024. Results do not depend on them.
 */
nd_status nd_set_threads(int32_t threads);

/**
 * Workers help only while fewer threads than this are busy in all calls together. It starts as `SD_MAX_THREADS`, else
 * as `OMP_NUM_THREADS`, else as the number of cores.
 */
int32_t nd_total_threads(void);

/**
 * Sets `nd_total_threads`, to at most 1024, and lowers `nd_threads` to it.
 */
nd_status nd_set_total_threads(int32_t threads);

/**
 * Gives the memory that no array uses back to the system. Otherwise the library keeps up to 128 MiB of freed blocks,
 * each of at most 64 MiB, for the next arrays.
 */
void nd_trim_memory(void);

/**
 * Fills `counters`. `size` is `sizeof *counters`, so that a program keeps working when the struct grows.
 */
nd_status nd_stats(struct nd_counters *counters, size_t size);

/**
 * A new row-major array of zeros. `shape` has `rank` sizes, and may be null for rank 0.
 */
nd_status nd_zeros(nd_dtype dtype, int32_t rank, const int64_t *shape, struct nd_array **out);

/**
 * A new row-major array with `value`, converted to `dtype`, in every element. Rank 0 makes a scalar.
 */
nd_status nd_full(nd_dtype dtype, int32_t rank, const int64_t *shape, double value, struct nd_array **out);

/**
 * A new array with a copy of the row-major elements at `data`.
 */
nd_status nd_from_data(const void *data, nd_dtype dtype, int32_t rank, const int64_t *shape, struct nd_array **out);

/**
 * A new array of rank 0 with the element at `value`, which stands for a literal of the caller's language. As in
 * NumPy 2, beside another array it takes that one's dtype, unless it is of a higher kind: so `x * 2.0` keeps float32.
 * An integer that the other dtype cannot hold is an error, except in comparisons and floating functions.
 */
nd_status nd_literal(const void *value, nd_dtype dtype, struct nd_array **out);

/**
 * A new string array with copies of `strings`, which are in row-major order. `lengths` gives their lengths in
 * bytes; if it is null, each ends at its NUL.
 */
nd_status nd_from_strings(const char *const *strings,
                          const int64_t *lengths,
                          int32_t rank,
                          const int64_t *shape,
                          struct nd_array **out);

/**
 * An array over the caller's memory, without a copy. `data` is the element at index 0 of every axis, aligned for
 * its type. `strides` are in elements and may be negative; null means row-major.
 *
 * The memory must outlive the array and its views. `release`, if not null, is called with `context` exactly once:
 * when the last of them is freed, or before this function returns an error.
 */
nd_status nd_wrap(void *data,
                  nd_dtype dtype,
                  int32_t rank,
                  const int64_t *shape,
                  const int64_t *strides,
                  nd_release release,
                  void *context,
                  struct nd_array **out);

/**
 * An array that shares the storage of a NativeOps buffer, as `shape_info` describes it. It holds its own reference,
 * so the buffer may be deleted first.
 */
nd_status nd_from_buffer(OpaqueDataBuffer *buffer, const int64_t *shape_info, struct nd_array **out);

/**
 * The buffer and shapeInfo by which the NativeOps functions take this array. The array owns the buffer: do not
 * delete it. The shapeInfo is cached for the life of the process.
 */
nd_status nd_as_buffer(const struct nd_array *array, OpaqueDataBuffer **buffer, const int64_t **shape_info);

/**
 * Frees an array. Null is accepted.
 */
void nd_free(struct nd_array *array);

/**
 * Tells an array's dtype, shape, strides and address.
 */
nd_status nd_describe(const struct nd_array *array, struct nd_info *info);

/**
 * Copies the elements of any view, in row-major order and converted to `dtype`, to `values`, which has room for
 * `capacity` elements.
 */
nd_status nd_read(const struct nd_array *array, nd_dtype dtype, void *values, int64_t capacity);

/**
 * The string with row-major number `index`: its bytes, which have no terminating NUL and are valid until the array
 * is freed, and their count.
 */
nd_status nd_string_at(const struct nd_array *array, int64_t index, const char **text, int64_t *length);

/**
 * A view of `start:stop:step` along `axis`, by Python's rules: negative axes and bounds count from the end, and
 * bounds beyond an end are clipped. So `INT64_MAX` runs to the end, and with a negative step `INT64_MIN` to the start.
 */
nd_status nd_slice(const struct nd_array *array,
                   int32_t axis,
                   int64_t start,
                   int64_t stop,
                   int64_t step,
                   struct nd_array **out);

/**
 * A view of one `index` along `axis`, without that axis. Negative numbers count from the end.
 */
nd_status nd_index(const struct nd_array *array, int32_t axis, int64_t index, struct nd_array **out);

/**
 * A view of the real parts of a complex array. An array of real numbers gives a view of itself.
 */
nd_status nd_real(const struct nd_array *array, struct nd_array **out);

/**
 * A view of the imaginary parts of a complex array. Any other array has none to view, which is an error.
 */
nd_status nd_imag(const struct nd_array *array, struct nd_array **out);

/**
 * A view whose axis `i` is the array's axis `axes[i]`. With `rank` 0 the axes are reversed: a transpose.
 */
nd_status nd_permute(const struct nd_array *array, int32_t rank, const int64_t *axes, struct nd_array **out);

/**
 * The same elements in row-major order under another shape, of which one size may be -1. The result is a view if
 * strides can express it, and otherwise a copy, as in NumPy.
 */
nd_status nd_reshape(const struct nd_array *array, int32_t rank, const int64_t *shape, struct nd_array **out);

/**
 * A view stretched to `shape` by NumPy's broadcasting rules. It cannot be an output.
 */
nd_status nd_broadcast(const struct nd_array *array, int32_t rank, const int64_t *shape, struct nd_array **out);

/**
 * A view of tensor along dimension (TAD) number `index`: the sub-array that spans `axes`. TADs are numbered in
 * row-major order of the other axes. For a matrix, axes {1} gives rows and {0} columns.
 */
nd_status nd_tad(const struct nd_array *array,
                 int32_t axis_count,
                 const int64_t *axes,
                 int64_t index,
                 struct nd_array **out);

/**
 * Stores how many TADs span `axes`.
 */
nd_status nd_tad_count(const struct nd_array *array, int32_t axis_count, const int64_t *axes, int64_t *count);

/**
 * A new dense array with the same values, in `order`: 'c' for row-major or 'f' for column-major.
 */
nd_status nd_copy(const struct nd_array *array, char order, struct nd_array **out);

/**
 * A new array with the values converted to `dtype`. Floats become integers by truncating and saturating, with NaN
 * as 0; integers wrap; anything but 0 is true.
 */
nd_status nd_cast(const struct nd_array *array, nd_dtype dtype, struct nd_array **out);

/**
 * Sets the elements of `target` to those of `source`, broadcast to its shape and converted to its dtype.
 */
nd_status nd_assign(struct nd_array *target, const struct nd_array *source);

/**
 * Writes the array and a newline to `stream`, as NumPy prints it: in nested brackets, with aligned columns and
 * at most 8 decimals. Of more than 1000 elements, only the first and last three along each axis are shown.
 */
nd_status nd_print(const struct nd_array *array, FILE *stream);

/**
 * Stores `nd_print`'s text without the newline, as `snprintf` would: at most `capacity` bytes, the final NUL
 * included, and never part of a UTF-8 character. `text` may be null if `capacity` is 0. `length`, if not null,
 * gets the number of bytes of the whole text without its NUL.
 */
nd_status nd_format(const struct nd_array *array, char *text, size_t capacity, size_t *length);

/**
 * Runs the op called `op`, such as "sum" or "conv2d", with named parameters. The op reference lists them; an unknown
 * one is an error that does too. Ops mean what they do in NumPy, and promote as it does. An optional input may be
 * null, or left off the end.
 *
 * Each of `outputs` is either **null, to be given a new array**, or an array of the result's shape to write into.
 * That may be a view, one of the inputs, or of another dtype, but not of a lower kind. Results past `output_count`
 * are dropped, and slots past the last result stay null. After an error no output has changed.
 *
 * If `error` is not null, a failed call writes its message there, cut to `error_size` bytes with the NUL. That serves
 * callers whose threads migrate between calls, as Go's do.
 */
nd_status nd_call(const char *op,
                  const struct nd_array *const *inputs,
                  int32_t input_count,
                  const struct nd_param *params,
                  int32_t param_count,
                  struct nd_array **outputs,
                  int32_t output_count,
                  char *error,
                  size_t error_size);

/**
 * Stores how many outputs `nd_call` would give for this call.
 */
nd_status nd_call_output_count(const char *op,
                               const struct nd_array *const *inputs,
                               int32_t input_count,
                               const struct nd_param *params,
                               int32_t param_count,
                               int32_t *count);

/**
 * Calls `body(context)` and returns its status. If that is an error, it also writes the message of the call that
 * failed in `body` to `error`, as `nd_call` does. So a caller whose threads migrate gets any function's message.
 */
nd_status nd_capture(nd_status (*body)(void *context), void *context, char *error, size_t error_size);

/**
 * `x symbol y` as NumPy computes it. The symbols are `+ - / // * ** % @ & | ^ << >> == != < <= > >=`, and with a null
 * `y`, `-` and `~`. Each is an op of `nd_call`, and `*out` is its output. Integer division by zero is an error.
 */
nd_status nd_operator(const char *symbol, const struct nd_array *x, const struct nd_array *y, struct nd_array **out);

/**
 * What is declared about every op, for generating bindings and the op reference. The library owns the text. Each line
 * is fields between tabs, of which the first is its kind:
 *
 * - "op", "function" or "method": the signature, how many parameters are positional, the Rust type, the formula.
 * - "parameter", of the op before it: the name, the kind, the default in JSON or nothing, the Rust type, a note.
 * - "named", an op of `nd_exec`: the name, synonyms, the typed op, how many inputs it needs, whether it changes
 *   input 0, and where the parameters are.
 * - "numbered": the name, the family and number, the short name, the constants.
 */
const char *nd_op_declarations(void);

/**
 * Runs an op of ND4J's catalogue, with ND4J's meaning: a named op ("add", "matmul"), a numbered op with its family
 * ("transform_strict.Mish"), or the short name of one ("exp", "sum"). `args` may be null.
 *
 * Each of `outputs` is either **null, to be given a new array**, or an array of the result's shape to write into,
 * which may be a view, have another dtype, or be one of the inputs. Results past `output_count` are dropped, and
 * slots past the last result stay null. After an error no output has changed.
 */
nd_status nd_exec(const char *op,
                  const struct nd_array *const *inputs,
                  int32_t input_count,
                  const struct nd_args *args,
                  struct nd_array **outputs,
                  int32_t output_count);

/**
 * Stores how many outputs `nd_exec` would give for this call.
 */
nd_status nd_output_count(const char *op,
                          const struct nd_array *const *inputs,
                          int32_t input_count,
                          const struct nd_args *args,
                          int32_t *count);

/**
 * `nd_call` for a function of one input; or `nd_exec`, if no function has that name. `*out` is null or the array to
 * write into, of any dtype.
 */
nd_status nd_unary(const char *op, const struct nd_array *x, struct nd_array **out);

/**
 * `nd_unary` for two inputs.
 */
nd_status nd_binary(const char *op, const struct nd_array *x, const struct nd_array *y, struct nd_array **out);

/**
 * `nd_unary` for a reduction such as "sum", "mean", "max", "var" or "argmax" along `axes`; no axes means all.
 * With `keep_dims` the reduced axes stay, with size 1.
 */
nd_status nd_reduce(const char *op,
                    const struct nd_array *x,
                    int32_t axis_count,
                    const int64_t *axes,
                    bool keep_dims,
                    struct nd_array **out);

/**
 * Seeds the generator that random ops use on the calling thread, as ND4J's `setSeed` does, and so gives its numbers.
 * Seed 0, like no seed, means the current time.
 */
void nd_seed(int64_t seed);

/**
 * Every name that `nd_exec` knows, sorted, each on a line of its own. The library owns the text.
 */
const char *nd_op_names(void);

/**
 * Loads a .npy file, a .npz that holds one array, or what Java's `Nd4j.write` wrote. The content tells the format,
 * not the name. The array keeps the file's order, and gets this machine's byte order.
 */
nd_status nd_load(const char *path, struct nd_array **out);

/**
 * `nd_load` that maps a .npy file into memory, so that only the pages in use are read. Writes to the array never
 * reach the file. The file may be deleted or saved over, but must not be shortened in place while the array lives.
 * What cannot be used as it lies (swapped, misaligned, strings, another format) is read instead.
 */
nd_status nd_load_mapped(const char *path, struct nd_array **out);

/**
 * Saves any view as a .npy file at exactly `path`. An existing file is replaced atomically, and is untouched after
 * an error. Strings become NumPy's `U` type, or `S` if any is not UTF-8. NumPy has no bfloat16: cast it first.
 */
nd_status nd_save(const char *path, const struct nd_array *array);

/**
 * Loads a .npy file from the `size` bytes at `bytes`, which are copied. `SIZE_MAX` trusts the file's own header.
 */
nd_status nd_decode_npy(const void *bytes, size_t size, struct nd_array **out);

/**
 * Stores in `size` how many bytes `nd_save` would write, and writes them to `bytes` if its `capacity` suffices.
 */
nd_status nd_encode_npy(const struct nd_array *array, void *bytes, size_t capacity, size_t *size);

/**
 * `nd_save` for a .npz archive of `count` arrays, deflated if `compress`. The names are distinct and in UTF-8.
 */
nd_status nd_save_npz(const char *path,
                      int64_t count,
                      const char *const *names,
                      const struct nd_array *const *arrays,
                      bool compress);

/**
 * `nd_save` in the format of Java's `Nd4j.write`, for `Nd4j.read` and `Nd4j.readBinary`. `options` may be null.
 * It holds bfloat16 and uncompressed strings, but no complex numbers.
 */
nd_status nd_save_nd4j(const char *path, const struct nd_array *array, const struct nd_stream_options *options);

/**
 * Opens any file that `nd_load` knows. Members of a .npz that are not arrays are left out. A lone array is named
 * after its file, without directory and extension. `*out` is null after an error.
 */
nd_status nd_archive_open(const char *path, struct nd_archive **out);

/**
 * Stores the number of arrays, counting those that will be refused when they are loaded.
 */
nd_status nd_archive_count(const struct nd_archive *archive, int64_t *count);

/**
 * Stores the name of array number `index`, in UTF-8 and without ".npy". It is valid until the archive is closed.
 */
nd_status nd_archive_name(const struct nd_archive *archive, int64_t index, const char **name);

/**
 * Loads array number `index`. If it is refused, the others can still be loaded.
 */
nd_status nd_archive_load_at(const struct nd_archive *archive, int64_t index, struct nd_array **out);

/**
 * Loads the array called `name`. If it is refused, the others can still be loaded.
 */
nd_status nd_archive_load(const struct nd_archive *archive, const char *name, struct nd_array **out);

/**
 * Closes an archive. Arrays that were loaded from it stay valid. Null is accepted.
 */
void nd_archive_close(struct nd_archive *archive);

/**
 * Loads an ONNX model, a SameDiff graph (.fb) or a DL4J network (.zip, with its normaliser if it has one). The content
 * tells the format, not the name. What is not supported is refused here. `*out` is null after an error.
 */
nd_status nd_model_load(const char *path, struct nd_model **out);

/**
 * `nd_model_load` with the `count` values or layers that have these `names` for its outputs.
 */
nd_status nd_model_load_outputs(const char *path, int64_t count, const char *const *names, struct nd_model **out);

/**
 * The DL4J network with this `configuration`, in JSON, and a copy of these `parameters`, which may be null if it has
 * none.
 */
nd_status nd_model_from_dl4j(const char *configuration, const struct nd_array *parameters, struct nd_model **out);

/**
 * Stores the numbers of inputs and of outputs.
 */
nd_status nd_model_counts(const struct nd_model *model, int64_t *inputs, int64_t *outputs);

/**
 * Describes input number `index`.
 */
nd_status nd_model_input(const struct nd_model *model, int64_t index, struct nd_port *port);

/**
 * Describes output number `index`.
 */
nd_status nd_model_output(const struct nd_model *model, int64_t index, struct nd_port *port);

/**
 * Runs a model on `count` inputs, which it only reads. If `names` is null they are in the model's order; a null input
 * is left out. `outputs` gets a new row-major array for each of the model's outputs, of which there must be
 * `output_count`. They are all null after an error. The first run with some shapes also makes their plan.
 */
nd_status nd_model_run(const struct nd_model *model,
                       int64_t count,
                       const char *const *names,
                       const struct nd_array *const *inputs,
                       int64_t output_count,
                       struct nd_array **outputs);

/**
 * Runs a model twice as `nd_model_run` does, and gives an `ND_REPORT_` of the second run as an array of one string.
 */
nd_status nd_model_report(const struct nd_model *model,
                          int64_t count,
                          const char *const *names,
                          const struct nd_array *const *inputs,
                          int32_t report,
                          struct nd_array **out);

/**
 * Frees a model that no call is running. Its outputs stay valid. Null is accepted.
 */
void nd_model_free(struct nd_model *model);

/**
 * The ONNX operators that a model may have, a line each. The library owns the text.
 */
const char *nd_onnx_operators(void);

/**
 * A DLPack tensor on the array's memory, without a copy. It keeps that memory alive until its deleter is called, so
 * the array may be freed first. A broadcast view is marked read-only. Strings are refused. `dlpack.h` has the struct.
 */
nd_status nd_to_dlpack(const struct nd_array *array, struct DLManagedTensorVersioned **out);

/**
 * An array on the memory of a DLPack tensor on the CPU, without a copy unless the tensor is marked read-only. The
 * tensor's deleter is called exactly once: when the array and its views are freed, or before this function returns.
 */
nd_status nd_from_dlpack(struct DLManagedTensorVersioned *tensor, struct nd_array **out);

/**
 * `nd_to_dlpack` for the struct that DLPack had before version 1.0.
 */
nd_status nd_to_dlpack_legacy(const struct nd_array *array, struct DLManagedTensor **out);

/**
 * `nd_from_dlpack` for the struct that DLPack had before version 1.0.
 */
nd_status nd_from_dlpack_legacy(struct DLManagedTensor *tensor, struct nd_array **out);

/**
 * Stores the number by which this process knows a kind of packed call. The kinds, and what they take:
 *
 * - "custom": a named op, by its hash.
 * - A family of numbered ops as the op reference names it, such as "transform_same" or "reduce3". The integers are
 *   axes, and the floats are the op's constants. A scalar op with axes has one scalar for each slice. The boolean
 *   asks "summary_stats" for the bias-corrected form, and "reduce3" for all pairs of slices.
 * - "dot", "nrm2", "asum", "iamax" (the result is an output of one element), "axpy", "scal" (the float is alpha),
 *   "copy", "swap", "rot" (the floats are c and s), as the `nd_blas_` functions; what they change is an output.
 * - "sort": sorts the output along the axes. The boolean asks for descending order.
 * - "pass", "enter" (the op is the number of its loop), "exit", "next_iteration", "merge", "switch": nodes for
 *   `nd_packed_compile`, as SameDiff has them.
 */
nd_status nd_packed_kind(const char *name, int64_t *kind);

/**
 * Runs the call that `count` words describe:
 *
 * - the kind, the op's number or hash, the flags, and the address of an `OpaqueRandomGenerator` or 0 for `nd_seed`'s;
 * - six lists, each its length and then its entries: inputs, outputs, integers, floats (as the bits of doubles),
 *   booleans and dtypes.
 *
 * An input or output is four words and then its shapeInfo. The first is the address of an `OpaqueDataBuffer` if the
 * second is -1, and otherwise of as many bytes as the second says. The third is the offset of the first element in
 * bytes. The fourth is 1 for an output that holds anything but stands for zeros, and otherwise 0.
 */
nd_status nd_packed_run(const int64_t *words, int64_t count);

/**
 * Gives the shapeInfos of the outputs of a packed "custom" call, one after another. It stores their number of words
 * in `length`, and the words in `shapes` if its `capacity` suffices.
 */
nd_status nd_packed_shapes(const int64_t *words, int64_t count, int64_t *shapes, int64_t capacity, int64_t *length);

/**
 * Allocates `elements` values, which are zeros if `zeroed` and otherwise anything. Stores the buffer, to be freed
 * with `deleteDataBuffer`, and the address of its memory.
 */
nd_status nd_packed_allocate(int64_t elements, nd_dtype dtype, bool zeroed, OpaqueDataBuffer **buffer, void **address);

/**
 * Makes a model of a SameDiff graph, whose values are known by numbers. The inputs of the packed call are constants,
 * which are copied. Its integers are three lists, each its length and then its entries: the values that those
 * constants are, those that the model takes, and those that it gives. After them come the nodes, each a kind, an op,
 * and seven lists: inputs, outputs, the dtypes of those, integers, floats, booleans and dtypes.
 */
nd_status nd_packed_compile(const int64_t *words, int64_t count, struct nd_model **out);

/**
 * Runs a model on the inputs of a packed call, whose integers say which of the model's inputs each is. For each
 * output it stores the address of a new `OpaqueDataBuffer` and then a shapeInfo in `results`, whose `capacity` must
 * allow 69 words for each.
 */
nd_status nd_packed_infer(const struct nd_model *model,
                          const int64_t *words,
                          int64_t count,
                          int64_t *results,
                          int64_t capacity);

/**
 * `nd_model_report` for the inputs that `nd_packed_infer` takes. The op of the call is the report.
 */
nd_status nd_packed_report(const struct nd_model *model, const int64_t *words, int64_t count, struct nd_array **out);

/**
 * Whether a call on this thread has failed since `nd_last_error` was last called. The `nd_cblas_` functions
 * return no status, so this is how they report a bad argument.
 */
bool nd_has_error(void);

/**
 * Stores the sum of `x[i] * y[i]`.
 *
 * Like all level-1 `nd_blas_` functions, this takes arrays of one floating or complex dtype and equal length, with
 * any shapes and strides, and pairs their elements in row-major order. The 16-bit types compute in `float`.
 */
nd_status nd_blas_dot(const struct nd_array *x, const struct nd_array *y, struct nd_complex *result);

/**
 * Stores the sum of `conj(x[i]) * y[i]`.
 */
nd_status nd_blas_dotc(const struct nd_array *x, const struct nd_array *y, struct nd_complex *result);

/**
 * Stores the Euclidean norm of `x`.
 */
nd_status nd_blas_nrm2(const struct nd_array *x, double *result);

/**
 * Stores the sum of `|re| + |im|` over `x`.
 */
nd_status nd_blas_asum(const struct nd_array *x, double *result);

/**
 * Stores the row-major position, from 0, of the first element with the greatest `|re| + |im|`. An empty `x` is an
 * error.
 */
nd_status nd_blas_iamax(const struct nd_array *x, int64_t *result);

/**
 * `y += alpha * x`.
 */
nd_status nd_blas_axpy(struct nd_complex alpha, const struct nd_array *x, struct nd_array *y);

/**
 * `x *= alpha`.
 */
nd_status nd_blas_scal(struct nd_complex alpha, struct nd_array *x);

/**
 * `y = x`.
 */
nd_status nd_blas_copy(const struct nd_array *x, struct nd_array *y);

/**
 * Exchanges the elements of `x` and `y`.
 */
nd_status nd_blas_swap(struct nd_array *x, struct nd_array *y);

/**
 * `(x, y) = (c * x + s * y, c * y - s * x)`.
 */
nd_status nd_blas_rot(struct nd_array *x, struct nd_array *y, double c, double s);

/**
 * Applies the modified Givens transformation in `param`, five numbers from `nd_cblas_drotmg`, to `x` and `y`.
 */
nd_status nd_blas_rotm(struct nd_array *x, struct nd_array *y, const double *param);

/**
 * `y = alpha * op(a) x + beta * y`, for a matrix and two vectors of any strides. Dtypes are as for `nd_blas_gemm`.
 */
nd_status nd_blas_gemv(nd_blas_transpose trans,
                       struct nd_complex alpha,
                       const struct nd_array *a,
                       const struct nd_array *x,
                       struct nd_complex beta,
                       struct nd_array *y);

/**
 * `c = alpha * op(a) op(b) + beta * c`, for matrices of any strides. `a` and `b` have one numeric dtype, and the
 * result is converted to that of `c`, which may overlap them. If `beta` is 0, `c` is not read.
 */
nd_status nd_blas_gemm(nd_blas_transpose trans_a,
                       nd_blas_transpose trans_b,
                       struct nd_complex alpha,
                       const struct nd_array *a,
                       const struct nd_array *b,
                       struct nd_complex beta,
                       struct nd_array *c);

/**
 * The sum of `x[i] * y[i]`. With a negative increment, here and below, a vector runs backwards to the address given. A
 * function with a result gives 0 for a bad argument.
 */
float nd_cblas_sdot(int32_t n, const float *x, int32_t incx, const float *y, int32_t incy);

/**
 * `nd_cblas_sdot` for `double`.
 */
double nd_cblas_ddot(int32_t n, const double *x, int32_t incx, const double *y, int32_t incy);

/**
 * Stores the sum of `x[i] * y[i]`. For complex `float`.
 */
void nd_cblas_cdotu_sub(int32_t n, const void *x, int32_t incx, const void *y, int32_t incy, void *result);

/**
 * `nd_cblas_cdotu_sub` for complex `double`.
 */
void nd_cblas_zdotu_sub(int32_t n, const void *x, int32_t incx, const void *y, int32_t incy, void *result);

/**
 * Stores the sum of `conj(x[i]) * y[i]`. For complex `float`.
 */
void nd_cblas_cdotc_sub(int32_t n, const void *x, int32_t incx, const void *y, int32_t incy, void *result);

/**
 * `nd_cblas_cdotc_sub` for complex `double`.
 */
void nd_cblas_zdotc_sub(int32_t n, const void *x, int32_t incx, const void *y, int32_t incy, void *result);

/**
 * The dot product of `float` vectors, computed in `double`.
 */
double nd_cblas_dsdot(int32_t n, const float *x, int32_t incx, const float *y, int32_t incy);

/**
 * `alpha` plus the dot product, computed in `double`.
 */
float nd_cblas_sdsdot(int32_t n, float alpha, const float *x, int32_t incx, const float *y, int32_t incy);

/**
 * The Euclidean norm, without overflow or underflow on the way.
 */
float nd_cblas_snrm2(int32_t n, const float *x, int32_t incx);

/**
 * `nd_cblas_snrm2` for `double`.
 */
double nd_cblas_dnrm2(int32_t n, const double *x, int32_t incx);

/**
 * `nd_cblas_snrm2` for complex `float`.
 */
float nd_cblas_scnrm2(int32_t n, const void *x, int32_t incx);

/**
 * `nd_cblas_snrm2` for complex `double`.
 */
double nd_cblas_dznrm2(int32_t n, const void *x, int32_t incx);

/**
 * The sum of `|re| + |im|`. `incx` is positive.
 */
float nd_cblas_sasum(int32_t n, const float *x, int32_t incx);

/**
 * `nd_cblas_sasum` for `double`.
 */
double nd_cblas_dasum(int32_t n, const double *x, int32_t incx);

/**
 * `nd_cblas_sasum` for complex `float`.
 */
float nd_cblas_scasum(int32_t n, const void *x, int32_t incx);

/**
 * `nd_cblas_sasum` for complex `double`.
 */
double nd_cblas_dzasum(int32_t n, const void *x, int32_t incx);

/**
 * The first index, from 0, with the greatest `|re| + |im|`. `incx` is positive.
 */
size_t nd_cblas_isamax(int32_t n, const float *x, int32_t incx);

/**
 * `nd_cblas_isamax` for `double`.
 */
size_t nd_cblas_idamax(int32_t n, const double *x, int32_t incx);

/**
 * `nd_cblas_isamax` for complex `float`.
 */
size_t nd_cblas_icamax(int32_t n, const void *x, int32_t incx);

/**
 * `nd_cblas_isamax` for complex `double`.
 */
size_t nd_cblas_izamax(int32_t n, const void *x, int32_t incx);

/**
 * `|re| + |im|` of one number. For complex `float`.
 */
float nd_cblas_scabs1(const void *z);

/**
 * `nd_cblas_scabs1` for complex `double`.
 */
double nd_cblas_dcabs1(const void *z);

/**
 * Exchanges `x` and `y`.
 */
void nd_cblas_sswap(int32_t n, float *x, int32_t incx, float *y, int32_t incy);

/**
 * `nd_cblas_sswap` for `double`.
 */
void nd_cblas_dswap(int32_t n, double *x, int32_t incx, double *y, int32_t incy);

/**
 * `nd_cblas_sswap` for complex `float`.
 */
void nd_cblas_cswap(int32_t n, void *x, int32_t incx, void *y, int32_t incy);

/**
 * `nd_cblas_sswap` for complex `double`.
 */
void nd_cblas_zswap(int32_t n, void *x, int32_t incx, void *y, int32_t incy);

/**
 * `y = x`.
 */
void nd_cblas_scopy(int32_t n, const float *x, int32_t incx, float *y, int32_t incy);

/**
 * `nd_cblas_scopy` for `double`.
 */
void nd_cblas_dcopy(int32_t n, const double *x, int32_t incx, double *y, int32_t incy);

/**
 * `nd_cblas_scopy` for complex `float`.
 */
void nd_cblas_ccopy(int32_t n, const void *x, int32_t incx, void *y, int32_t incy);

/**
 * `nd_cblas_scopy` for complex `double`.
 */
void nd_cblas_zcopy(int32_t n, const void *x, int32_t incx, void *y, int32_t incy);

/**
 * `y += alpha * x`.
 */
void nd_cblas_saxpy(int32_t n, float alpha, const float *x, int32_t incx, float *y, int32_t incy);

/**
 * `nd_cblas_saxpy` for `double`.
 */
void nd_cblas_daxpy(int32_t n, double alpha, const double *x, int32_t incx, double *y, int32_t incy);

/**
 * `nd_cblas_saxpy` for complex `float`.
 */
void nd_cblas_caxpy(int32_t n, const void *alpha, const void *x, int32_t incx, void *y, int32_t incy);

/**
 * `nd_cblas_saxpy` for complex `double`.
 */
void nd_cblas_zaxpy(int32_t n, const void *alpha, const void *x, int32_t incx, void *y, int32_t incy);

/**
 * `x *= alpha`. `incx` is positive.
 */
void nd_cblas_sscal(int32_t n, float alpha, float *x, int32_t incx);

/**
 * `nd_cblas_sscal` for `double`.
 */
void nd_cblas_dscal(int32_t n, double alpha, double *x, int32_t incx);

/**
 * `nd_cblas_sscal` for complex `float`.
 */
void nd_cblas_cscal(int32_t n, const void *alpha, void *x, int32_t incx);

/**
 * `nd_cblas_sscal` for complex `double`.
 */
void nd_cblas_zscal(int32_t n, const void *alpha, void *x, int32_t incx);

/**
 * `x *= alpha` with a real `alpha`. For complex `float`.
 */
void nd_cblas_csscal(int32_t n, float alpha, void *x, int32_t incx);

/**
 * `nd_cblas_csscal` for complex `double`.
 */
void nd_cblas_zdscal(int32_t n, double alpha, void *x, int32_t incx);

/**
 * `(x, y) = (c * x + s * y, c * y - s * x)`.
 */
void nd_cblas_srot(int32_t n, float *x, int32_t incx, float *y, int32_t incy, float c, float s);

/**
 * `nd_cblas_srot` for `double`.
 */
void nd_cblas_drot(int32_t n, double *x, int32_t incx, double *y, int32_t incy, double c, double s);

/**
 * `nd_cblas_srot` for complex `float`.
 */
void nd_cblas_csrot(int32_t n, void *x, int32_t incx, void *y, int32_t incy, float c, float s);

/**
 * `nd_cblas_srot` for complex `double`.
 */
void nd_cblas_zdrot(int32_t n, void *x, int32_t incx, void *y, int32_t incy, double c, double s);

/**
 * Stores the rotation that takes `(a, b)` to `(r, 0)`. `a` becomes r, and a real `b` the number that encodes the
 * rotation.
 */
void nd_cblas_srotg(float *a, float *b, float *c, float *s);

/**
 * `nd_cblas_srotg` for `double`.
 */
void nd_cblas_drotg(double *a, double *b, double *c, double *s);

/**
 * `nd_cblas_srotg` for complex `float`.
 */
void nd_cblas_crotg(void *a, void *b, float *c, void *s);

/**
 * `nd_cblas_srotg` for complex `double`.
 */
void nd_cblas_zrotg(void *a, void *b, double *c, void *s);

/**
 * Applies the modified Givens transformation in the five numbers of `param`.
 */
void nd_cblas_srotm(int32_t n, float *x, int32_t incx, float *y, int32_t incy, const float *param);

/**
 * `nd_cblas_srotm` for `double`.
 */
void nd_cblas_drotm(int32_t n, double *x, int32_t incx, double *y, int32_t incy, const double *param);

/**
 * Stores the modified Givens transformation that zeroes the second element of `(sqrt(d1) * b1, sqrt(d2) * b2)`, and
 * updates `d1`, `d2` and `b1`.
 */
void nd_cblas_srotmg(float *d1, float *d2, float *b1, float b2, float *param);

/**
 * `nd_cblas_srotmg` for `double`.
 */
void nd_cblas_drotmg(double *d1, double *d2, double *b1, double b2, double *param);

/**
 * `nd_cblas_sdot` on 16-bit elements, summed in `float` or wider. For IEEE half precision.
 */
float nd_cblas_hdot(int32_t n, const uint16_t *x, int32_t incx, const uint16_t *y, int32_t incy);

/**
 * `nd_cblas_hdot` for bfloat16.
 */
float nd_cblas_bdot(int32_t n, const uint16_t *x, int32_t incx, const uint16_t *y, int32_t incy);

/**
 * `nd_cblas_snrm2` on 16-bit elements, summed in `double`. For IEEE half precision.
 */
float nd_cblas_hnrm2(int32_t n, const uint16_t *x, int32_t incx);

/**
 * `nd_cblas_hnrm2` for bfloat16.
 */
float nd_cblas_bnrm2(int32_t n, const uint16_t *x, int32_t incx);

/**
 * `nd_cblas_sasum` on 16-bit elements, summed in `float` or wider. For IEEE half precision.
 */
float nd_cblas_hasum(int32_t n, const uint16_t *x, int32_t incx);

/**
 * `nd_cblas_hasum` for bfloat16.
 */
float nd_cblas_basum(int32_t n, const uint16_t *x, int32_t incx);

/**
 * `nd_cblas_saxpy` on 16-bit elements, computed in `float`. For IEEE half precision.
 */
void nd_cblas_haxpy(int32_t n, float alpha, const uint16_t *x, int32_t incx, uint16_t *y, int32_t incy);

/**
 * `nd_cblas_haxpy` for bfloat16.
 */
void nd_cblas_baxpy(int32_t n, float alpha, const uint16_t *x, int32_t incx, uint16_t *y, int32_t incy);

/**
 * `nd_cblas_sscal` on 16-bit elements, computed in `float`. For IEEE half precision.
 */
void nd_cblas_hscal(int32_t n, float alpha, uint16_t *x, int32_t incx);

/**
 * `nd_cblas_hscal` for bfloat16.
 */
void nd_cblas_bscal(int32_t n, float alpha, uint16_t *x, int32_t incx);

/**
 * `y = alpha * op(A) x + beta * y` for an m by n matrix. If `beta` is 0, here and below, the output is not read.
 */
void nd_cblas_sgemv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    const float *x,
                    int32_t incx,
                    float beta,
                    float *y,
                    int32_t incy);

/**
 * `nd_cblas_sgemv` for `double`.
 */
void nd_cblas_dgemv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    const double *x,
                    int32_t incx,
                    double beta,
                    double *y,
                    int32_t incy);

/**
 * `nd_cblas_sgemv` for complex `float`.
 */
void nd_cblas_cgemv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `nd_cblas_sgemv` for complex `double`.
 */
void nd_cblas_zgemv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `nd_cblas_sgemv` for a band with `kl` diagonals below the main one and `ku` above.
 */
void nd_cblas_sgbmv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    int32_t kl,
                    int32_t ku,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    const float *x,
                    int32_t incx,
                    float beta,
                    float *y,
                    int32_t incy);

/**
 * `nd_cblas_sgbmv` for `double`.
 */
void nd_cblas_dgbmv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    int32_t kl,
                    int32_t ku,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    const double *x,
                    int32_t incx,
                    double beta,
                    double *y,
                    int32_t incy);

/**
 * `nd_cblas_sgbmv` for complex `float`.
 */
void nd_cblas_cgbmv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    int32_t kl,
                    int32_t ku,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `nd_cblas_sgbmv` for complex `double`.
 */
void nd_cblas_zgbmv(nd_blas_layout layout,
                    nd_blas_transpose trans,
                    int32_t m,
                    int32_t n,
                    int32_t kl,
                    int32_t ku,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `y = alpha * A x + beta * y` for a symmetric matrix.
 */
void nd_cblas_ssymv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    const float *x,
                    int32_t incx,
                    float beta,
                    float *y,
                    int32_t incy);

/**
 * `nd_cblas_ssymv` for `double`.
 */
void nd_cblas_dsymv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    const double *x,
                    int32_t incx,
                    double beta,
                    double *y,
                    int32_t incy);

/**
 * `y = alpha * A x + beta * y` for a Hermitian matrix. For complex `float`.
 */
void nd_cblas_chemv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `nd_cblas_chemv` for complex `double`.
 */
void nd_cblas_zhemv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `y = alpha * A x + beta * y` for a symmetric band with `k` diagonals on each side.
 */
void nd_cblas_ssbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    int32_t k,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    const float *x,
                    int32_t incx,
                    float beta,
                    float *y,
                    int32_t incy);

/**
 * `nd_cblas_ssbmv` for `double`.
 */
void nd_cblas_dsbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    int32_t k,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    const double *x,
                    int32_t incx,
                    double beta,
                    double *y,
                    int32_t incy);

/**
 * `y = alpha * A x + beta * y` for a Hermitian band with `k` diagonals on each side. For complex `float`.
 */
void nd_cblas_chbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    int32_t k,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `nd_cblas_chbmv` for complex `double`.
 */
void nd_cblas_zhbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    int32_t k,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `y = alpha * A x + beta * y` for a symmetric matrix in packed storage.
 */
void nd_cblas_sspmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    float alpha,
                    const float *ap,
                    const float *x,
                    int32_t incx,
                    float beta,
                    float *y,
                    int32_t incy);

/**
 * `nd_cblas_sspmv` for `double`.
 */
void nd_cblas_dspmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    double alpha,
                    const double *ap,
                    const double *x,
                    int32_t incx,
                    double beta,
                    double *y,
                    int32_t incy);

/**
 * `y = alpha * A x + beta * y` for a Hermitian matrix in packed storage. For complex `float`.
 */
void nd_cblas_chpmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *ap,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `nd_cblas_chpmv` for complex `double`.
 */
void nd_cblas_zhpmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *ap,
                    const void *x,
                    int32_t incx,
                    const void *beta,
                    void *y,
                    int32_t incy);

/**
 * `x = op(A) x` for a triangular matrix.
 */
void nd_cblas_strmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const float *a,
                    int32_t lda,
                    float *x,
                    int32_t incx);

/**
 * `nd_cblas_strmv` for `double`.
 */
void nd_cblas_dtrmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const double *a,
                    int32_t lda,
                    double *x,
                    int32_t incx);

/**
 * `nd_cblas_strmv` for complex `float`.
 */
void nd_cblas_ctrmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `nd_cblas_strmv` for complex `double`.
 */
void nd_cblas_ztrmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `x = op(A) x` for a triangular band with `k` more diagonals.
 */
void nd_cblas_stbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const float *a,
                    int32_t lda,
                    float *x,
                    int32_t incx);

/**
 * `nd_cblas_stbmv` for `double`.
 */
void nd_cblas_dtbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const double *a,
                    int32_t lda,
                    double *x,
                    int32_t incx);

/**
 * `nd_cblas_stbmv` for complex `float`.
 */
void nd_cblas_ctbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `nd_cblas_stbmv` for complex `double`.
 */
void nd_cblas_ztbmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `x = op(A) x` for a triangular matrix in packed storage.
 */
void nd_cblas_stpmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const float *ap,
                    float *x,
                    int32_t incx);

/**
 * `nd_cblas_stpmv` for `double`.
 */
void nd_cblas_dtpmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const double *ap,
                    double *x,
                    int32_t incx);

/**
 * `nd_cblas_stpmv` for complex `float`.
 */
void nd_cblas_ctpmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *ap,
                    void *x,
                    int32_t incx);

/**
 * `nd_cblas_stpmv` for complex `double`.
 */
void nd_cblas_ztpmv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *ap,
                    void *x,
                    int32_t incx);

/**
 * `x = inverse(op(A)) x` for a triangular matrix.
 */
void nd_cblas_strsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const float *a,
                    int32_t lda,
                    float *x,
                    int32_t incx);

/**
 * `nd_cblas_strsv` for `double`.
 */
void nd_cblas_dtrsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const double *a,
                    int32_t lda,
                    double *x,
                    int32_t incx);

/**
 * `nd_cblas_strsv` for complex `float`.
 */
void nd_cblas_ctrsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `nd_cblas_strsv` for complex `double`.
 */
void nd_cblas_ztrsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `x = inverse(op(A)) x` for a triangular band with `k` more diagonals.
 */
void nd_cblas_stbsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const float *a,
                    int32_t lda,
                    float *x,
                    int32_t incx);

/**
 * `nd_cblas_stbsv` for `double`.
 */
void nd_cblas_dtbsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const double *a,
                    int32_t lda,
                    double *x,
                    int32_t incx);

/**
 * `nd_cblas_stbsv` for complex `float`.
 */
void nd_cblas_ctbsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `nd_cblas_stbsv` for complex `double`.
 */
void nd_cblas_ztbsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    int32_t k,
                    const void *a,
                    int32_t lda,
                    void *x,
                    int32_t incx);

/**
 * `x = inverse(op(A)) x` for a triangular matrix in packed storage.
 */
void nd_cblas_stpsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const float *ap,
                    float *x,
                    int32_t incx);

/**
 * `nd_cblas_stpsv` for `double`.
 */
void nd_cblas_dtpsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const double *ap,
                    double *x,
                    int32_t incx);

/**
 * `nd_cblas_stpsv` for complex `float`.
 */
void nd_cblas_ctpsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *ap,
                    void *x,
                    int32_t incx);

/**
 * `nd_cblas_stpsv` for complex `double`.
 */
void nd_cblas_ztpsv(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t n,
                    const void *ap,
                    void *x,
                    int32_t incx);

/**
 * `A += alpha * x y^T`.
 */
void nd_cblas_sger(nd_blas_layout layout,
                   int32_t m,
                   int32_t n,
                   float alpha,
                   const float *x,
                   int32_t incx,
                   const float *y,
                   int32_t incy,
                   float *a,
                   int32_t lda);

/**
 * `nd_cblas_sger` for `double`.
 */
void nd_cblas_dger(nd_blas_layout layout,
                   int32_t m,
                   int32_t n,
                   double alpha,
                   const double *x,
                   int32_t incx,
                   const double *y,
                   int32_t incy,
                   double *a,
                   int32_t lda);

/**
 * `nd_cblas_sger` for complex `float`.
 */
void nd_cblas_cgeru(nd_blas_layout layout,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *a,
                    int32_t lda);

/**
 * `nd_cblas_sger` for complex `double`.
 */
void nd_cblas_zgeru(nd_blas_layout layout,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *a,
                    int32_t lda);

/**
 * `A += alpha * x y^H`. For complex `float`.
 */
void nd_cblas_cgerc(nd_blas_layout layout,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *a,
                    int32_t lda);

/**
 * `nd_cblas_cgerc` for complex `double`.
 */
void nd_cblas_zgerc(nd_blas_layout layout,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *a,
                    int32_t lda);

/**
 * `A += alpha * x x^T` for a symmetric matrix.
 */
void nd_cblas_ssyr(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   float alpha,
                   const float *x,
                   int32_t incx,
                   float *a,
                   int32_t lda);

/**
 * `nd_cblas_ssyr` for `double`.
 */
void nd_cblas_dsyr(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   double alpha,
                   const double *x,
                   int32_t incx,
                   double *a,
                   int32_t lda);

/**
 * `A += alpha * x x^H` for a Hermitian matrix. For complex `float`.
 */
void nd_cblas_cher(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   float alpha,
                   const void *x,
                   int32_t incx,
                   void *a,
                   int32_t lda);

/**
 * `nd_cblas_cher` for complex `double`.
 */
void nd_cblas_zher(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   double alpha,
                   const void *x,
                   int32_t incx,
                   void *a,
                   int32_t lda);

/**
 * `A += alpha * (x y^T + y x^T)` for a symmetric matrix.
 */
void nd_cblas_ssyr2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    float alpha,
                    const float *x,
                    int32_t incx,
                    const float *y,
                    int32_t incy,
                    float *a,
                    int32_t lda);

/**
 * `nd_cblas_ssyr2` for `double`.
 */
void nd_cblas_dsyr2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    double alpha,
                    const double *x,
                    int32_t incx,
                    const double *y,
                    int32_t incy,
                    double *a,
                    int32_t lda);

/**
 * `A += alpha * x y^H + conj(alpha) * y x^H` for a Hermitian matrix. For complex `float`.
 */
void nd_cblas_cher2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *a,
                    int32_t lda);

/**
 * `nd_cblas_cher2` for complex `double`.
 */
void nd_cblas_zher2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *a,
                    int32_t lda);

/**
 * `A += alpha * x x^T` for a symmetric matrix in packed storage.
 */
void nd_cblas_sspr(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   float alpha,
                   const float *x,
                   int32_t incx,
                   float *ap);

/**
 * `nd_cblas_sspr` for `double`.
 */
void nd_cblas_dspr(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   double alpha,
                   const double *x,
                   int32_t incx,
                   double *ap);

/**
 * `A += alpha * x x^H` for a Hermitian matrix in packed storage. For complex `float`.
 */
void nd_cblas_chpr(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   float alpha,
                   const void *x,
                   int32_t incx,
                   void *ap);

/**
 * `nd_cblas_chpr` for complex `double`.
 */
void nd_cblas_zhpr(nd_blas_layout layout,
                   nd_blas_uplo uplo,
                   int32_t n,
                   double alpha,
                   const void *x,
                   int32_t incx,
                   void *ap);

/**
 * `A += alpha * (x y^T + y x^T)` for a symmetric matrix in packed storage.
 */
void nd_cblas_sspr2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    float alpha,
                    const float *x,
                    int32_t incx,
                    const float *y,
                    int32_t incy,
                    float *ap);

/**
 * `nd_cblas_sspr2` for `double`.
 */
void nd_cblas_dspr2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    double alpha,
                    const double *x,
                    int32_t incx,
                    const double *y,
                    int32_t incy,
                    double *ap);

/**
 * `A += alpha * x y^H + conj(alpha) * y x^H` for a Hermitian matrix in packed storage. For complex `float`.
 */
void nd_cblas_chpr2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *ap);

/**
 * `nd_cblas_chpr2` for complex `double`.
 */
void nd_cblas_zhpr2(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    int32_t n,
                    const void *alpha,
                    const void *x,
                    int32_t incx,
                    const void *y,
                    int32_t incy,
                    void *ap);

/**
 * `C = alpha * op(A) op(B) + beta * C`, where op(A) is m by k and op(B) is k by n.
 */
void nd_cblas_sgemm(nd_blas_layout layout,
                    nd_blas_transpose trans_a,
                    nd_blas_transpose trans_b,
                    int32_t m,
                    int32_t n,
                    int32_t k,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    const float *b,
                    int32_t ldb,
                    float beta,
                    float *c,
                    int32_t ldc);

/**
 * `nd_cblas_sgemm` for `double`.
 */
void nd_cblas_dgemm(nd_blas_layout layout,
                    nd_blas_transpose trans_a,
                    nd_blas_transpose trans_b,
                    int32_t m,
                    int32_t n,
                    int32_t k,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    const double *b,
                    int32_t ldb,
                    double beta,
                    double *c,
                    int32_t ldc);

/**
 * `nd_cblas_sgemm` for complex `float`.
 */
void nd_cblas_cgemm(nd_blas_layout layout,
                    nd_blas_transpose trans_a,
                    nd_blas_transpose trans_b,
                    int32_t m,
                    int32_t n,
                    int32_t k,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *b,
                    int32_t ldb,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_sgemm` for complex `double`.
 */
void nd_cblas_zgemm(nd_blas_layout layout,
                    nd_blas_transpose trans_a,
                    nd_blas_transpose trans_b,
                    int32_t m,
                    int32_t n,
                    int32_t k,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *b,
                    int32_t ldb,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_sgemm` on 16-bit elements, summed in `float`. For IEEE half precision.
 */
void nd_cblas_hgemm(nd_blas_layout layout,
                    nd_blas_transpose trans_a,
                    nd_blas_transpose trans_b,
                    int32_t m,
                    int32_t n,
                    int32_t k,
                    float alpha,
                    const uint16_t *a,
                    int32_t lda,
                    const uint16_t *b,
                    int32_t ldb,
                    float beta,
                    uint16_t *c,
                    int32_t ldc);

/**
 * `nd_cblas_hgemm` for bfloat16.
 */
void nd_cblas_bgemm(nd_blas_layout layout,
                    nd_blas_transpose trans_a,
                    nd_blas_transpose trans_b,
                    int32_t m,
                    int32_t n,
                    int32_t k,
                    float alpha,
                    const uint16_t *a,
                    int32_t lda,
                    const uint16_t *b,
                    int32_t ldb,
                    float beta,
                    uint16_t *c,
                    int32_t ldc);

/**
 * `nd_cblas_sgemm` on `batch_size` triples of matrices, which lie the given strides apart, counted in elements. An
 * input with stride 0 is shared.
 */
void nd_cblas_sgemm_batch_strided(nd_blas_layout layout,
                                  nd_blas_transpose trans_a,
                                  nd_blas_transpose trans_b,
                                  int32_t m,
                                  int32_t n,
                                  int32_t k,
                                  float alpha,
                                  const float *a,
                                  int32_t lda,
                                  int64_t stride_a,
                                  const float *b,
                                  int32_t ldb,
                                  int64_t stride_b,
                                  float beta,
                                  float *c,
                                  int32_t ldc,
                                  int64_t stride_c,
                                  int32_t batch_size);

/**
 * `nd_cblas_sgemm_batch_strided` for `double`.
 */
void nd_cblas_dgemm_batch_strided(nd_blas_layout layout,
                                  nd_blas_transpose trans_a,
                                  nd_blas_transpose trans_b,
                                  int32_t m,
                                  int32_t n,
                                  int32_t k,
                                  double alpha,
                                  const double *a,
                                  int32_t lda,
                                  int64_t stride_a,
                                  const double *b,
                                  int32_t ldb,
                                  int64_t stride_b,
                                  double beta,
                                  double *c,
                                  int32_t ldc,
                                  int64_t stride_c,
                                  int32_t batch_size);

/**
 * `nd_cblas_sgemm_batch_strided` for complex `float`.
 */
void nd_cblas_cgemm_batch_strided(nd_blas_layout layout,
                                  nd_blas_transpose trans_a,
                                  nd_blas_transpose trans_b,
                                  int32_t m,
                                  int32_t n,
                                  int32_t k,
                                  const void *alpha,
                                  const void *a,
                                  int32_t lda,
                                  int64_t stride_a,
                                  const void *b,
                                  int32_t ldb,
                                  int64_t stride_b,
                                  const void *beta,
                                  void *c,
                                  int32_t ldc,
                                  int64_t stride_c,
                                  int32_t batch_size);

/**
 * `nd_cblas_sgemm_batch_strided` for complex `double`.
 */
void nd_cblas_zgemm_batch_strided(nd_blas_layout layout,
                                  nd_blas_transpose trans_a,
                                  nd_blas_transpose trans_b,
                                  int32_t m,
                                  int32_t n,
                                  int32_t k,
                                  const void *alpha,
                                  const void *a,
                                  int32_t lda,
                                  int64_t stride_a,
                                  const void *b,
                                  int32_t ldb,
                                  int64_t stride_b,
                                  const void *beta,
                                  void *c,
                                  int32_t ldc,
                                  int64_t stride_c,
                                  int32_t batch_size);

/**
 * `nd_cblas_sgemm_batch_strided` for IEEE half precision.
 */
void nd_cblas_hgemm_batch_strided(nd_blas_layout layout,
                                  nd_blas_transpose trans_a,
                                  nd_blas_transpose trans_b,
                                  int32_t m,
                                  int32_t n,
                                  int32_t k,
                                  float alpha,
                                  const uint16_t *a,
                                  int32_t lda,
                                  int64_t stride_a,
                                  const uint16_t *b,
                                  int32_t ldb,
                                  int64_t stride_b,
                                  float beta,
                                  uint16_t *c,
                                  int32_t ldc,
                                  int64_t stride_c,
                                  int32_t batch_size);

/**
 * `nd_cblas_sgemm_batch_strided` for bfloat16.
 */
void nd_cblas_bgemm_batch_strided(nd_blas_layout layout,
                                  nd_blas_transpose trans_a,
                                  nd_blas_transpose trans_b,
                                  int32_t m,
                                  int32_t n,
                                  int32_t k,
                                  float alpha,
                                  const uint16_t *a,
                                  int32_t lda,
                                  int64_t stride_a,
                                  const uint16_t *b,
                                  int32_t ldb,
                                  int64_t stride_b,
                                  float beta,
                                  uint16_t *c,
                                  int32_t ldc,
                                  int64_t stride_c,
                                  int32_t batch_size);

/**
 * `C = alpha * A B + beta * C`, or with `B A`, for a symmetric A. C is m by n.
 */
void nd_cblas_ssymm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    int32_t m,
                    int32_t n,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    const float *b,
                    int32_t ldb,
                    float beta,
                    float *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssymm` for `double`.
 */
void nd_cblas_dsymm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    int32_t m,
                    int32_t n,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    const double *b,
                    int32_t ldb,
                    double beta,
                    double *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssymm` for complex `float`.
 */
void nd_cblas_csymm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *b,
                    int32_t ldb,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssymm` for complex `double`.
 */
void nd_cblas_zsymm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *b,
                    int32_t ldb,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssymm` with a Hermitian A. For complex `float`.
 */
void nd_cblas_chemm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *b,
                    int32_t ldb,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_chemm` for complex `double`.
 */
void nd_cblas_zhemm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *b,
                    int32_t ldb,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `C = alpha * op(A) op(A)^T + beta * C` in one triangle of C, where op(A) is n by k.
 */
void nd_cblas_ssyrk(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    int32_t n,
                    int32_t k,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    float beta,
                    float *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssyrk` for `double`.
 */
void nd_cblas_dsyrk(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    int32_t n,
                    int32_t k,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    double beta,
                    double *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssyrk` for complex `float`.
 */
void nd_cblas_csyrk(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    int32_t n,
                    int32_t k,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_ssyrk` for complex `double`.
 */
void nd_cblas_zsyrk(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    int32_t n,
                    int32_t k,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    const void *beta,
                    void *c,
                    int32_t ldc);

/**
 * `C = alpha * op(A) op(A)^H + beta * C` in one triangle of C. For complex `float`.
 */
void nd_cblas_cherk(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    int32_t n,
                    int32_t k,
                    float alpha,
                    const void *a,
                    int32_t lda,
                    float beta,
                    void *c,
                    int32_t ldc);

/**
 * `nd_cblas_cherk` for complex `double`.
 */
void nd_cblas_zherk(nd_blas_layout layout,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    int32_t n,
                    int32_t k,
                    double alpha,
                    const void *a,
                    int32_t lda,
                    double beta,
                    void *c,
                    int32_t ldc);

/**
 * `C = alpha * (op(A) op(B)^T + op(B) op(A)^T) + beta * C` in one triangle of C.
 */
void nd_cblas_ssyr2k(nd_blas_layout layout,
                     nd_blas_uplo uplo,
                     nd_blas_transpose trans,
                     int32_t n,
                     int32_t k,
                     float alpha,
                     const float *a,
                     int32_t lda,
                     const float *b,
                     int32_t ldb,
                     float beta,
                     float *c,
                     int32_t ldc);

/**
 * `nd_cblas_ssyr2k` for `double`.
 */
void nd_cblas_dsyr2k(nd_blas_layout layout,
                     nd_blas_uplo uplo,
                     nd_blas_transpose trans,
                     int32_t n,
                     int32_t k,
                     double alpha,
                     const double *a,
                     int32_t lda,
                     const double *b,
                     int32_t ldb,
                     double beta,
                     double *c,
                     int32_t ldc);

/**
 * `nd_cblas_ssyr2k` for complex `float`.
 */
void nd_cblas_csyr2k(nd_blas_layout layout,
                     nd_blas_uplo uplo,
                     nd_blas_transpose trans,
                     int32_t n,
                     int32_t k,
                     const void *alpha,
                     const void *a,
                     int32_t lda,
                     const void *b,
                     int32_t ldb,
                     const void *beta,
                     void *c,
                     int32_t ldc);

/**
 * `nd_cblas_ssyr2k` for complex `double`.
 */
void nd_cblas_zsyr2k(nd_blas_layout layout,
                     nd_blas_uplo uplo,
                     nd_blas_transpose trans,
                     int32_t n,
                     int32_t k,
                     const void *alpha,
                     const void *a,
                     int32_t lda,
                     const void *b,
                     int32_t ldb,
                     const void *beta,
                     void *c,
                     int32_t ldc);

/**
 * `C = alpha * op(A) op(B)^H + conj(alpha) * op(B) op(A)^H + beta * C` in one triangle of C. For complex `float`.
 */
void nd_cblas_cher2k(nd_blas_layout layout,
                     nd_blas_uplo uplo,
                     nd_blas_transpose trans,
                     int32_t n,
                     int32_t k,
                     const void *alpha,
                     const void *a,
                     int32_t lda,
                     const void *b,
                     int32_t ldb,
                     float beta,
                     void *c,
                     int32_t ldc);

/**
 * `nd_cblas_cher2k` for complex `double`.
 */
void nd_cblas_zher2k(nd_blas_layout layout,
                     nd_blas_uplo uplo,
                     nd_blas_transpose trans,
                     int32_t n,
                     int32_t k,
                     const void *alpha,
                     const void *a,
                     int32_t lda,
                     const void *b,
                     int32_t ldb,
                     double beta,
                     void *c,
                     int32_t ldc);

/**
 * `B = alpha * op(A) B`, or with `B op(A)`, for a triangular A. B is m by n.
 */
void nd_cblas_strmm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    float *b,
                    int32_t ldb);

/**
 * `nd_cblas_strmm` for `double`.
 */
void nd_cblas_dtrmm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    double *b,
                    int32_t ldb);

/**
 * `nd_cblas_strmm` for complex `float`.
 */
void nd_cblas_ctrmm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    void *b,
                    int32_t ldb);

/**
 * `nd_cblas_strmm` for complex `double`.
 */
void nd_cblas_ztrmm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    void *b,
                    int32_t ldb);

/**
 * `nd_cblas_strmm` with the inverse of op(A).
 */
void nd_cblas_strsm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    float alpha,
                    const float *a,
                    int32_t lda,
                    float *b,
                    int32_t ldb);

/**
 * `nd_cblas_strsm` for `double`.
 */
void nd_cblas_dtrsm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    double alpha,
                    const double *a,
                    int32_t lda,
                    double *b,
                    int32_t ldb);

/**
 * `nd_cblas_strsm` for complex `float`.
 */
void nd_cblas_ctrsm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    void *b,
                    int32_t ldb);

/**
 * `nd_cblas_strsm` for complex `double`.
 */
void nd_cblas_ztrsm(nd_blas_layout layout,
                    nd_blas_side side,
                    nd_blas_uplo uplo,
                    nd_blas_transpose trans,
                    nd_blas_diag diag,
                    int32_t m,
                    int32_t n,
                    const void *alpha,
                    const void *a,
                    int32_t lda,
                    void *b,
                    int32_t ldb);

/**
 * Factors `A = P L U` in place. Step i exchanges row i with row `ipiv[i]`, counted from 1. Returns i > 0 if U(i, i) is
 * 0; the factors are complete even so.
 */
int32_t nd_lapacke_sgetrf(nd_blas_layout layout, int32_t m, int32_t n, float *a, int32_t lda, int32_t *ipiv);

/**
 * `nd_lapacke_sgetrf` for `double`.
 */
int32_t nd_lapacke_dgetrf(nd_blas_layout layout, int32_t m, int32_t n, double *a, int32_t lda, int32_t *ipiv);

/**
 * Solves `op(A) X = B` in place with the factors from `nd_lapacke_sgetrf`. `trans` is 'N', 'T' or 'C'.
 */
int32_t nd_lapacke_sgetrs(nd_blas_layout layout,
                          char trans,
                          int32_t n,
                          int32_t nrhs,
                          const float *a,
                          int32_t lda,
                          const int32_t *ipiv,
                          float *b,
                          int32_t ldb);

/**
 * `nd_lapacke_sgetrs` for `double`.
 */
int32_t nd_lapacke_dgetrs(nd_blas_layout layout,
                          char trans,
                          int32_t n,
                          int32_t nrhs,
                          const double *a,
                          int32_t lda,
                          const int32_t *ipiv,
                          double *b,
                          int32_t ldb);

/**
 * Replaces the factors from `nd_lapacke_sgetrf` with the inverse. Returns i > 0 if U(i, i) is 0, and then changes
 * nothing.
 */
int32_t nd_lapacke_sgetri(nd_blas_layout layout, int32_t n, float *a, int32_t lda, const int32_t *ipiv);

/**
 * `nd_lapacke_sgetri` for `double`.
 */
int32_t nd_lapacke_dgetri(nd_blas_layout layout, int32_t n, double *a, int32_t lda, const int32_t *ipiv);

/**
 * Factors A and solves `A X = B`, both in place. Returns i > 0 if U(i, i) is 0, and then leaves B.
 */
int32_t nd_lapacke_sgesv(nd_blas_layout layout,
                         int32_t n,
                         int32_t nrhs,
                         float *a,
                         int32_t lda,
                         int32_t *ipiv,
                         float *b,
                         int32_t ldb);

/**
 * `nd_lapacke_sgesv` for `double`.
 */
int32_t nd_lapacke_dgesv(nd_blas_layout layout,
                         int32_t n,
                         int32_t nrhs,
                         double *a,
                         int32_t lda,
                         int32_t *ipiv,
                         double *b,
                         int32_t ldb);

/**
 * Factors `A = Q R` in place: R above, and the vectors of min(m, n) reflectors below, with their factors in `tau`.
 */
int32_t nd_lapacke_sgeqrf(nd_blas_layout layout, int32_t m, int32_t n, float *a, int32_t lda, float *tau);

/**
 * `nd_lapacke_sgeqrf` for `double`.
 */
int32_t nd_lapacke_dgeqrf(nd_blas_layout layout, int32_t m, int32_t n, double *a, int32_t lda, double *tau);

/**
 * Replaces the first k reflectors from `nd_lapacke_sgeqrf` with the first n columns of their product.
 */
int32_t nd_lapacke_sorgqr(nd_blas_layout layout,
                          int32_t m,
                          int32_t n,
                          int32_t k,
                          float *a,
                          int32_t lda,
                          const float *tau);

/**
 * `nd_lapacke_sorgqr` for `double`.
 */
int32_t nd_lapacke_dorgqr(nd_blas_layout layout,
                          int32_t m,
                          int32_t n,
                          int32_t k,
                          double *a,
                          int32_t lda,
                          const double *tau);

/**
 * Factors `A = L L^T` ('L') or `A = U^T U` ('U') in that triangle. Returns i > 0 if the leading minor of order i is
 * not positive.
 */
int32_t nd_lapacke_spotrf(nd_blas_layout layout, char uplo, int32_t n, float *a, int32_t lda);

/**
 * `nd_lapacke_spotrf` for `double`.
 */
int32_t nd_lapacke_dpotrf(nd_blas_layout layout, char uplo, int32_t n, double *a, int32_t lda);

/**
 * Solves `A X = B` in place with the factor from `nd_lapacke_spotrf`.
 */
int32_t nd_lapacke_spotrs(nd_blas_layout layout,
                          char uplo,
                          int32_t n,
                          int32_t nrhs,
                          const float *a,
                          int32_t lda,
                          float *b,
                          int32_t ldb);

/**
 * `nd_lapacke_spotrs` for `double`.
 */
int32_t nd_lapacke_dpotrs(nd_blas_layout layout,
                          char uplo,
                          int32_t n,
                          int32_t nrhs,
                          const double *a,
                          int32_t lda,
                          double *b,
                          int32_t ldb);

/**
 * `A = U diag(s) V^T`, with s descending. A job asks for all vectors ('A'), the first min(m, n) ('S'), those over A
 * ('O'), or none ('N'). `superb` is null or gets min(m, n) - 1 zeros. Returns 1 if the iteration fails.
 */
int32_t nd_lapacke_sgesvd(nd_blas_layout layout,
                          char jobu,
                          char jobvt,
                          int32_t m,
                          int32_t n,
                          float *a,
                          int32_t lda,
                          float *s,
                          float *u,
                          int32_t ldu,
                          float *vt,
                          int32_t ldvt,
                          float *superb);

/**
 * `nd_lapacke_sgesvd` for `double`.
 */
int32_t nd_lapacke_dgesvd(nd_blas_layout layout,
                          char jobu,
                          char jobvt,
                          int32_t m,
                          int32_t n,
                          double *a,
                          int32_t lda,
                          double *s,
                          double *u,
                          int32_t ldu,
                          double *vt,
                          int32_t ldvt,
                          double *superb);

/**
 * `nd_lapacke_sgesvd` with one job for both sides. With 'O', U goes over A if m >= n, and V^T otherwise.
 */
int32_t nd_lapacke_sgesdd(nd_blas_layout layout,
                          char jobz,
                          int32_t m,
                          int32_t n,
                          float *a,
                          int32_t lda,
                          float *s,
                          float *u,
                          int32_t ldu,
                          float *vt,
                          int32_t ldvt);

/**
 * `nd_lapacke_sgesdd` for `double`.
 */
int32_t nd_lapacke_dgesdd(nd_blas_layout layout,
                          char jobz,
                          int32_t m,
                          int32_t n,
                          double *a,
                          int32_t lda,
                          double *s,
                          double *u,
                          int32_t ldu,
                          double *vt,
                          int32_t ldvt);

/**
 * The ascending eigenvalues of a symmetric matrix. With `jobz` 'V', not 'N', its eigenvectors replace A as columns.
 * Returns 1 if the iteration fails.
 */
int32_t nd_lapacke_ssyev(nd_blas_layout layout, char jobz, char uplo, int32_t n, float *a, int32_t lda, float *w);

/**
 * `nd_lapacke_ssyev` for `double`.
 */
int32_t nd_lapacke_dsyev(nd_blas_layout layout, char jobz, char uplo, int32_t n, double *a, int32_t lda, double *w);

/**
 * The eigenvalues `wr + i wi`, and with jobs 'V', not 'N', the left and right eigenvectors as columns of norm 1. The
 * two columns of a conjugate pair hold the real and imaginary parts of its first vector. Returns 1 if the iteration
 * fails.
 */
int32_t nd_lapacke_sgeev(nd_blas_layout layout,
                         char jobvl,
                         char jobvr,
                         int32_t n,
                         float *a,
                         int32_t lda,
                         float *wr,
                         float *wi,
                         float *vl,
                         int32_t ldvl,
                         float *vr,
                         int32_t ldvr);

/**
 * `nd_lapacke_sgeev` for `double`.
 */
int32_t nd_lapacke_dgeev(nd_blas_layout layout,
                         char jobvl,
                         char jobvr,
                         int32_t n,
                         double *a,
                         int32_t lda,
                         double *wr,
                         double *wi,
                         double *vl,
                         int32_t ldvl,
                         double *vr,
                         int32_t ldvr);

/**
 * Solves `op(A) X = B` in place, by least squares or with the least norm, and leaves A factored. `trans` is 'N' or
 * 'T', and B has max(m, n) rows. Returns i > 0 if diagonal element i of the triangular factor is 0.
 */
int32_t nd_lapacke_sgels(nd_blas_layout layout,
                         char trans,
                         int32_t m,
                         int32_t n,
                         int32_t nrhs,
                         float *a,
                         int32_t lda,
                         float *b,
                         int32_t ldb);

/**
 * `nd_lapacke_sgels` for `double`.
 */
int32_t nd_lapacke_dgels(nd_blas_layout layout,
                         char trans,
                         int32_t m,
                         int32_t n,
                         int32_t nrhs,
                         double *a,
                         int32_t lda,
                         double *b,
                         int32_t ldb);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#ifndef ND_NO_NATIVEOPS

/**
 * Cached constant values.
 */
typedef struct OpaqueConstantDataBuffer OpaqueConstantDataBuffer;

/**
 * A cached shapeInfo. The handle is the address of the words themselves.
 */
typedef struct OpaqueConstantShapeBuffer OpaqueConstantShapeBuffer;

/**
 * Collects the arrays and arguments for `execCustomOp2`. One thread uses it at a time.
 */
typedef struct OpaqueContext OpaqueContext;

/**
 * The streams and scratch memory of a device. The host has none.
 */
typedef struct OpaqueLaunchContext OpaqueLaunchContext;

/**
 * The result of `executeFlatGraph`. Freed with `deleteResultWrapper`.
 */
typedef struct OpaqueResultWrapper OpaqueResultWrapper;

/**
 * The shapeInfos of an op's outputs.
 */
typedef struct OpaqueShapeList OpaqueShapeList;

/**
 * A cached TAD pack: the shapeInfo of an array's tensors along some dimensions, and where each starts.
 */
typedef struct OpaqueTadPack OpaqueTadPack;

/**
 * One of those results. Its set owns it.
 */
typedef struct OpaqueVariable OpaqueVariable;

/**
 * The results of `executeStoredGraph`. Freed with `deleteVariablesSet`.
 */
typedef struct OpaqueVariablesSet OpaqueVariablesSet;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * 1 if a call on this thread has failed since the message was last read, else 0. Reading does not clear it, and
 * neither does a later success.
 */
int32_t lastErrorCode(void);

/**
 * The text of this thread's last error, or an empty string. Resets the code to 0 but keeps the text. Never null;
 * valid until this thread's next error.
 */
const char *lastErrorMessage(void);

/**
 * New zero-filled storage for `elements` values, or null. With 0 elements the handle is valid and its address null.
 * Strings are counted in bytes. Free the handle with `deleteDataBuffer`.
 */
OpaqueDataBuffer *allocateDataBuffer(int64_t elements, int32_t dataType, bool allocateBoth);

/**
 * The same as `allocateDataBuffer`.
 */
OpaqueDataBuffer *dbAllocateDataBuffer(int64_t elements, int32_t dataType, bool allocateBoth);

/**
 * A handle over the caller's memory, which the library never frees and touches only during calls that are given
 * the handle. Null on failure. Free the handle with `deleteDataBuffer`.
 */
OpaqueDataBuffer *dbCreateExternalDataBuffer(int64_t elements, int32_t dataType, void *primary, void *special);

/**
 * A new handle on the same storage, `offset` bytes from the start of the storage (not of `dataBuffer`), or null.
 * `length` is in bytes and is not kept. A view may lie past the end; an op that would reach there fails.
 * Free the handle with `deleteDataBuffer`.
 */
OpaqueDataBuffer *dbCreateView(OpaqueDataBuffer *dataBuffer, int64_t length, int64_t offset);

/**
 * The storage's current address plus the handle's offset, valid until the storage is expanded, closed or freed.
 * Null for storage of no bytes; null and an error if it is closed or the offset lies past its end.
 */
void *dbPrimaryBuffer(OpaqueDataBuffer *dataBuffer);

/**
 * Frees owned storage, and points every handle that shares it at `numElements` values of the caller's memory.
 */
void dbSetPrimaryBuffer(OpaqueDataBuffer *dataBuffer, void *primaryBuffer, int64_t numElements);

/**
 * Grows the storage to `newLength` elements, keeping its content and zeroing the rest; it never shrinks. The address
 * changes for every handle, and the new memory is owned even if the old was external.
 */
void dbExpand(OpaqueDataBuffer *dataBuffer, int64_t newLength);

/**
 * The same as `dbExpand`.
 */
void dbExpandBuffer(OpaqueDataBuffer *dataBuffer, int64_t elements);

/**
 * Frees owned memory for every handle that shares it, as soon as no call is using it. The handles stay valid until
 * `deleteDataBuffer`, and using them is an error.
 */
void dbClose(OpaqueDataBuffer *dataBuffer);

/**
 * Frees the handle, from any thread. Owned memory goes with its last user. Null is accepted.
 */
void deleteDataBuffer(OpaqueDataBuffer *dataBuffer);

/**
 * How many handles, context arrays and `nd_array`s share the storage; 0 for null.
 */
int32_t dbUseCount(OpaqueDataBuffer *dataBuffer);

/**
 * The device address: null, since there is no device.
 */
void *dbSpecialBuffer(OpaqueDataBuffer *dataBuffer);

/**
 * Host memory is allocated with the buffer, so this only checks that the buffer is open.
 */
void dbAllocatePrimaryBuffer(OpaqueDataBuffer *dataBuffer);

/**
 * Where the data is current: 0, everywhere.
 */
int32_t dbLocality(OpaqueDataBuffer *dataBuffer);

/**
 * The device that holds the data: 0, the host.
 */
int32_t dbDeviceId(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: the host is the only device.
 */
void dbSetDeviceId(OpaqueDataBuffer *dataBuffer, int32_t deviceId);

/**
 * No effect: there is no device copy.
 */
void dbAllocateSpecialBuffer(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: there is no device copy.
 */
void dbSetSpecialBuffer(OpaqueDataBuffer *dataBuffer, void *specialBuffer, int64_t numElements);

/**
 * No effect: the only copy is always current.
 */
void dbSyncToSpecial(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: the only copy is always current.
 */
void dbSyncToPrimary(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: the only copy is always current.
 */
void dbTickHostRead(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: the only copy is always current.
 */
void dbTickHostWrite(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: the only copy is always current.
 */
void dbTickDeviceRead(OpaqueDataBuffer *dataBuffer);

/**
 * No effect: the only copy is always current.
 */
void dbTickDeviceWrite(OpaqueDataBuffer *dataBuffer);

/**
 * A block of `memorySize` bytes that holds anything and starts at a multiple of 64, or null.
 * Free it with `freeHost`.
 */
void *mallocHost(int64_t memorySize, int32_t flags);

/**
 * Frees a block from `mallocHost`, on any thread, and returns 1. Null is accepted.
 */
int32_t freeHost(void *pointer);

/**
 * The integer as a pointer.
 */
void *pointerForAddress(int64_t address);

/**
 * Maps the first `length` bytes of a file that has that many, so that writes reach the file. Returns two words, the
 * address and the file descriptor; or null. Free them with `munmapFile`.
 */
int64_t *mmapFile(void **extraPointers, const char *fileName, int64_t length);

/**
 * Unmaps all that `mmapFile` mapped, closes the file and frees the two words. Null is accepted.
 */
void munmapFile(void **extraPointers, int64_t *ptrMap, int64_t length);

/**
 * Frees an int32 array that the library returned. Null is accepted.
 */
void deleteIntArray(void *pointer);

/**
 * Frees an int64 array that the library returned, such as `getNpyArrayShape`'s. Null is accepted.
 */
void deleteLongArray(void *pointer);

/**
 * Frees a pointer array that the library returned. Null is accepted.
 */
void deletePointerArray(void *pointer);

/**
 * Reads `numBytesToRead` bytes at `buffer`, so that a memory checker reports a bad address here.
 */
void tryPointer(void *extras, void *buffer, int32_t numBytesToRead);

/**
 * The bytes that the cache of `constantBufferDouble` and `constantBufferLong` holds.
 */
int64_t getCachedMemory(int32_t deviceId);

/**
 * `shapeBufferEx` with extras 8 if `empty`, else 0.
 */
struct OpaqueConstantShapeBuffer *shapeBuffer(int32_t rank,
                                              int64_t *shape,
                                              int64_t *strides,
                                              int32_t dtype,
                                              char order,
                                              int64_t ews,
                                              bool empty);

/**
 * The cached shapeInfo with these words, or null: rank, sizes, strides in elements, `extras` with the dtype's bits,
 * `ews` and `order` ('c', 'f', or 'a' for either). A size of 0 sets the empty flag (8) and zeroes strides and `ews`.
 * Free the handle with `deleteConstantShapeBuffer`.
 */
struct OpaqueConstantShapeBuffer *shapeBufferEx(int32_t rank,
                                                int64_t *shape,
                                                int64_t *strides,
                                                int32_t dtype,
                                                char order,
                                                int64_t ews,
                                                int64_t extras);

/**
 * The words of the shapeInfo. They are read-only, and stay at this address for the life of the process.
 */
void *getConstantShapeBufferPrimary(struct OpaqueConstantShapeBuffer *dbf);

/**
 * The device copy: null, since there is no device.
 */
void *getConstantShapeBufferSpecial(struct OpaqueConstantShapeBuffer *dbf);

/**
 * Ends the use of the handle. The shapeInfo stays cached.
 */
void deleteConstantShapeBuffer(struct OpaqueConstantShapeBuffer *state);

/**
 * The number of words of a shapeInfo, 2 * rank + 4, or 0 on failure.
 */
int32_t lengthForShapeBufferPointer(void *buffer);

/**
 * Stores in `flatIndices` the offset that the strides of `shapeInfo` give each of the `length` rows of `indices`.
 * A coordinate out of range is an error in `mode` 0, wraps round in mode 1, and is clipped in mode 2.
 */
void ravelMultiIndex(void **extraPointers,
                     int64_t *indices,
                     int64_t *flatIndices,
                     int64_t length,
                     int64_t *shapeInfo,
                     int32_t mode);

/**
 * The inverse of `ravelMultiIndex`: stores in `indices` a row for each of the `length` offsets in `flatIndices`.
 * An offset at which no element lies is an error.
 */
void unravelIndex(void **extraPointers, int64_t *indices, int64_t *flatIndices, int64_t length, int64_t *shapeInfo);

/**
 * The cached copy of `length` values, converted to `dtype`; or null. Free the handle with `deleteConstantDataBuffer`.
 */
struct OpaqueConstantDataBuffer *constantBufferDouble(int32_t dtype, double *data, int32_t length);

/**
 * `constantBufferDouble` for integers.
 */
struct OpaqueConstantDataBuffer *constantBufferLong(int32_t dtype, const int64_t *data, int32_t length);

/**
 * The values, or null on failure. They are read-only, and stay at this address for the life of the process.
 */
void *getConstantDataBufferPrimary(struct OpaqueConstantDataBuffer *dbf);

/**
 * The device copy: null, since there is no device.
 */
void *getConstantDataBufferSpecial(struct OpaqueConstantDataBuffer *dbf);

/**
 * The number of values, or 0 on failure.
 */
int64_t getConstantDataBufferLength(struct OpaqueConstantDataBuffer *dbf);

/**
 * Ends the use of the handle. The values stay cached.
 */
void deleteConstantDataBuffer(struct OpaqueConstantDataBuffer *state);

/**
 * The pack of the sub-arrays that span the listed dimensions, or null. The list is a set, and negative numbers count
 * from the end. Numbers past the last dimension, such as 2147483647, are dropped; if none is left, the one sub-array
 * is the whole. Free the handle with `deleteTadPack`.
 */
struct OpaqueTadPack *tadOnlyShapeInfo(const int64_t *shapeInfo, int32_t *dimension, int32_t dimensionLength);

/**
 * The shapeInfo that all TADs of the pack share. It stays at this address for the life of the process.
 */
const int64_t *getPrimaryShapeInfo(struct OpaqueTadPack *pack);

/**
 * The start of each TAD, in elements from the array's first, with the last other dimension varying fastest.
 * The offsets stay at this address for the life of the process.
 */
const int64_t *getPrimaryOffsets(struct OpaqueTadPack *pack);

/**
 * The number of TADs, or 0 on failure.
 */
int64_t getNumberOfTads(struct OpaqueTadPack *pack);

/**
 * The number of words of the TADs' shapeInfo, or 0 on failure.
 */
int32_t getShapeInfoLength(struct OpaqueTadPack *pack);

/**
 * The device copy: null, since there is no device.
 */
const int64_t *getSpecialShapeInfo(struct OpaqueTadPack *pack);

/**
 * The device copy: null, since there is no device.
 */
const int64_t *getSpecialOffsets(struct OpaqueTadPack *pack);

/**
 * Ends the use of the handle. The pack stays cached.
 */
void deleteTadPack(struct OpaqueTadPack *pointer);

/**
 * Reads a .npy file into a new image, or gives null. The image has version 1.0, this machine's byte order and a
 * payload that is complete and aligned to 64 bytes, whatever the file has. Free it with `releaseNumpy`.
 */
void *numpyFromFile(const char *path);

/**
 * A new image of the view whose first element is at `data`, or null. `wordSize` is the size of an element. It has
 * `numpyHeaderLength` bytes and then the elements. Free it with `releaseNumpy`.
 */
void *numpyFromNd4j(void *data, void *shapeBuffer, int64_t wordSize);

/**
 * The header of `numpyFromNd4j`'s image and then a NUL, which `*length` counts; or null. It states Fortran order for
 * an array that is dense in that order only, so a dense array's memory can follow it as it is. `data` is not used.
 * Free it with `releaseNumpy`.
 */
void *numpyHeaderForNd4j(void *data, void *shapeBuffer, int64_t wordSize, int64_t *length);

/**
 * The number of bytes before the payload in `numpyFromNd4j`'s image, or 0 on failure. `dataBuffer` is not used.
 */
int64_t numpyHeaderLength(OpaqueDataBuffer *dataBuffer, void *shapeBuffer);

/**
 * Frees what `numpyFromFile`, `numpyFromNd4j` or `numpyHeaderForNd4j` gave. Null is accepted; any other address is
 * an error.
 */
void releaseNumpy(void *npyArray);

/**
 * The cached shapeInfo, with dtype and order, of an image: a whole .npy file in memory. Null on failure, as for
 * strings, complex numbers and the other byte order.
 */
void *shapeBufferForNumpy(void *npyArray);

/**
 * The same as `shapeBufferForNumpy`.
 */
void *shapeBufferForNumpyHeader(void *npyArray);

/**
 * The address of the payload inside an image. Null on failure, as for complex numbers and the other byte order.
 */
void *dataPointForNumpy(void *npyArray);

/**
 * The same as `dataPointForNumpy`.
 */
void *dataPointForNumpyHeader(void *npyArray);

/**
 * The size in bytes of one element of an image, or 0 on failure.
 */
int32_t elementSizeForNpyArray(void *npyArray);

/**
 * The same as `elementSizeForNpyArray`.
 */
int32_t elementSizeForNpyArrayHeader(void *npyArray);

/**
 * The dtype code of an image, or 0 on failure, as for strings and complex numbers.
 */
int32_t dataTypeFromNpyHeader(void *numpyHeader);

/**
 * Loads the arrays of a .npz archive, in its order and in this machine's byte order, or gives null. An array that
 * is refused keeps its entry, and `getNpyArrayFromMap` tells why. Free the map with `deleteNPArrayMap`.
 */
void *mapFromNpzFile(const char *path);

/**
 * The number of entries, or 0 on failure.
 */
int32_t getNumNpyArraysInMap(void *map);

/**
 * The name of an entry, in UTF-8 and without ".npy", or null. The map owns it. `buffer`, unless null, gets as many
 * whole characters as fit in 254 bytes, and a NUL.
 */
const char *getNpyArrayNameFromMap(void *map, int32_t index, char *buffer);

/**
 * A new record of an entry, or null if the array was refused. Its payload lives until the map and all such records
 * are freed. Free it with `deleteNPArrayStruct`.
 */
void *getNpyArrayFromMap(void *map, int32_t index);

/**
 * Frees a map. Null is accepted.
 */
void deleteNPArrayMap(void *pointer);

/**
 * A new record that points into the caller's image, or null. Free it with `deleteNPArrayStruct`.
 */
void *loadNpyFromHeader(void *data);

/**
 * The address of a record's payload, or null. Strings lie there as in the file, at a fixed width.
 */
void *getNpyArrayData(void *npArray);

/**
 * The same as `getNpyArrayData`.
 */
void *dataPointForNumpyStruct(void *npyArrayStruct);

/**
 * A new array of a record's sizes, not a shapeInfo; or null. Free it with `deleteLongArray`.
 */
int64_t *getNpyArrayShape(void *npArray);

/**
 * The rank of a record, or 0 on failure.
 */
int32_t getNpyArrayRank(void *npArray);

/**
 * The order of a record, 'c' or 'f', or 0 on failure.
 */
char getNpyArrayOrder(void *npArray);

/**
 * The size in bytes of one element of a record, or 0 on failure.
 */
int32_t getNpyArrayElemSize(void *npArray);

/**
 * Frees a record. Null is accepted.
 */
void deleteNPArrayStruct(void *pointer);

/**
 * Converts `n` contiguous values. The types are not dtype codes: 0 is an 8-bit float (E3M4), 1 int8, 2 uint8,
 * 3 float16, 4 int16, 5 uint16, 6 float, 7 double and 8 the threshold code. Floats saturate in an integer type, and
 * integers wrap.
 *
 * A threshold code is int32 words: entry count, `n`, the threshold's float bits, 0, then the entries, each plus or
 * minus (index + 1). It converts to and from types 3, 6 and 7. To encode, set its first and third words: the first
 * values of `x` that reach the threshold get an entry and **are moved towards 0** by it, and spare entries become 0.
 * Decoding **adds** plus or minus the threshold to `z`.
 */
void convertTypes(void **extras, int32_t srcType, void *x, int64_t n, int32_t dstType, void *z);

/**
 * How many of the first `n` elements of a floating array have a magnitude of at least `threshold`, or 0 on failure.
 * A column-major array is counted in that order, and any other in row-major order.
 */
int32_t estimateThreshold(void **extraPointers, void *x, const int64_t *xShapeInfo, int32_t n, float threshold);

/**
 * Joins `numArrays` arrays along `dimension` into `results`, as the op "concat" does. The TAD pointers are not read.
 */
void specialConcat(void **extraPointers,
                   int32_t dimension,
                   int32_t numArrays,
                   void **data,
                   void **inputShapeInfo,
                   void *results,
                   const int64_t *resultShapeInfo,
                   void **tadPointers,
                   void **tadOffsets);

/**
 * Copies TAD number `indexes[i]` of `x` to TAD `i` of `z`, for `i` below `n`. An index out of range is an error.
 */
void pullRows(void **extraPointers,
              OpaqueDataBuffer *x,
              const int64_t *xShapeInfo,
              const int64_t *dxShapeInfo,
              OpaqueDataBuffer *z,
              const int64_t *zShapeInfo,
              const int64_t *dzShapeInfo,
              int64_t n,
              int64_t *indexes,
              const int64_t *tadShapeInfo,
              const int64_t *tadOffsets,
              const int64_t *zTadShapeInfo,
              const int64_t *zTadOffsets);

/**
 * Stores the mean of `n` dense arrays of `length` elements, which share `xShapeInfo`, in `z` unless that is null,
 * and in each of the arrays if `propagate`. An integer mean truncates.
 */
void average(void **extraPointers,
             void **x,
             const int64_t *xShapeInfo,
             void **dx,
             const int64_t *dxShapeInfo,
             void *z,
             const int64_t *zShapeInfo,
             void *dz,
             const int64_t *dzShapeInfo,
             int32_t n,
             int64_t length,
             bool propagate);

/**
 * Adds `n` dense arrays of `length` elements, which share `xShapeInfo`, to the values of `z`.
 */
void accumulate(void **extraPointers,
                void **x,
                const int64_t *xShapeInfo,
                void **dx,
                const int64_t *dxShapeInfo,
                void *z,
                const int64_t *zShapeInfo,
                void *dz,
                const int64_t *dzShapeInfo,
                int32_t n,
                int64_t length);

/**
 * In each of the `n` arrays in `x`, for ascending `r`, exchanges TADs `r` and `shuffleMap[r]` unless that is negative.
 * The TADs of a vector are its elements. All arrays need as many TADs as the map has entries. `z` is not used.
 */
void shuffle(void **extraPointers,
             void **x,
             void **xShapeInfo,
             void **dx,
             void **dxShapeInfo,
             void **z,
             void **zShapeInfo,
             void **dz,
             void **dzShapeInfo,
             int32_t n,
             int32_t *shuffleMap,
             void **tadShapeInfo,
             void **tadOffsets);

/**
 * Copies TAD `i` of `tensor` to the array at `targets[i]`. All targets have the dtype and layout of `zShapeInfo`.
 */
void tear(void **extras,
          OpaqueDataBuffer *tensor,
          const int64_t *xShapeInfo,
          const int64_t *dxShapeInfo,
          void **targets,
          const int64_t *zShapeInfo,
          const int64_t *tadShapeInfo,
          const int64_t *tadOffsets);

/**
 * For `i` below `numOfUpdates` in turn, updates TAD `hIndices[i]` of `hX` with TAD `i` of `hY`. The shapeInfos of both
 * describe one TAD. `opCode` is 0 add, 1 subtract, 2 multiply, 3 divide, 4 and 5 their reverses (y - x, y / x),
 * 6 assign. A negative index is an error; so is one too large, if `hxOffsets` came from `getPrimaryOffsets`.
 */
void scatterUpdate(void **extraPointers,
                   int32_t opCode,
                   int32_t numOfUpdates,
                   void *hX,
                   const int64_t *hXShapeInfo,
                   const int64_t *hxOffsets,
                   void *dX,
                   const int64_t *dXShapeInfo,
                   const int64_t *dxOffsets,
                   void *hY,
                   const int64_t *hYShapeInfo,
                   const int64_t *hyOffsets,
                   void *dY,
                   const int64_t *dYShapeInfo,
                   const int64_t *dyOffsets,
                   void *hIndices,
                   const int64_t *hIndicesShapeInfo,
                   void *dIndices,
                   const int64_t *dIndicesShapeInfo);

/**
 * Fills the 72 bytes at `debugInfo`. Four doubles: minimum and maximum (without NaN), mean, and population standard
 * deviation. Five int64 counts: zero (within 1e-5), positive, negative, infinite, NaN.
 */
void inspectArray(void **extraPointers,
                  void *buffer,
                  int64_t *shapeInfo,
                  void *specialBuffer,
                  int64_t *specialShapeInfo,
                  void *debugInfo);

/**
 * Sorts all elements of `x` in place as one sequence: in memory order if `x` is dense, else in row-major order.
 * NaN counts as the greatest value.
 */
void sort(void **extraPointers,
          void *x,
          const int64_t *xShapeInfo,
          void *dx,
          const int64_t *dxShapeInfo,
          bool descending);

/**
 * `sort` for each TAD along the listed dimensions. The TAD pointers are not read, and may be null.
 */
void sortTad(void **extraPointers,
             void *x,
             const int64_t *xShapeInfo,
             void *dx,
             const int64_t *dxShapeInfo,
             int32_t *dimension,
             int32_t dimensionLength,
             const int64_t *tadShapeInfo,
             const int64_t *tadOffsets,
             bool descending);

/**
 * Sorts the `length` rows of `indices`, and moves the `length` values at `x` with them. Equal rows keep their order.
 * `shapeInfo` gives the values' dtype, and its rank is the length of a row.
 */
void sortCooIndices(void **extraPointers, int64_t *indices, void *x, int64_t length, const int64_t *shapeInfo);

/**
 * A new string with a copy of `length` bytes, or null. Free it with `deleteUtf8String`.
 */
void *createUtf8String(void **extraPointers, const char *string, int32_t length);

/**
 * The number of bytes of a string, or 0 on failure.
 */
int64_t getUtf8StringLength(void **extraPointers, void *ptr);

/**
 * The bytes of a string, followed by a NUL; or null. The string owns them.
 */
char *getUtf8StringBuffer(void **extraPointers, void *ptr);

/**
 * Frees a string. Null is accepted.
 */
void deleteUtf8String(void **extraPointers, void *ptr);

/**
 * z = op(x), where z has the dtype of x, as `extraParams` does. In every exec function `opNum` numbers the op within
 * its family (see `getAllOperations`), `extraParams` holds the constants that the op needs or is null, an empty
 * array needs no buffer, and a failure sets the error. Elements pair by row-major position in their own shapes; a
 * shorter x fills the start of z.
 */
void execTransformSame(void **extraPointers,
                       int32_t opNum,
                       OpaqueDataBuffer *x,
                       const int64_t *xShape,
                       const int64_t *deviceXShape,
                       OpaqueDataBuffer *z,
                       const int64_t *zShape,
                       const int64_t *deviceZShape,
                       void *extraParams);

/**
 * z = op(x) for a floating z, whose dtype x is converted to and `extraParams` has.
 */
void execTransformFloat(void **extraPointers,
                        int32_t opNum,
                        OpaqueDataBuffer *x,
                        const int64_t *xShape,
                        const int64_t *deviceXShape,
                        OpaqueDataBuffer *z,
                        const int64_t *zShape,
                        const int64_t *deviceZShape,
                        void *extraParams);

/**
 * z = op(x) for a floating x, whose dtype z and `extraParams` have.
 */
void execTransformStrict(void **extraPointers,
                         int32_t opNum,
                         OpaqueDataBuffer *x,
                         const int64_t *xShape,
                         const int64_t *deviceXShape,
                         OpaqueDataBuffer *z,
                         const int64_t *zShape,
                         const int64_t *deviceZShape,
                         void *extraParams);

/**
 * z = op(x) for a bool z. `extraParams` has the dtype of x.
 */
void execTransformBool(void **extraPointers,
                       int32_t opNum,
                       OpaqueDataBuffer *x,
                       const int64_t *xShape,
                       const int64_t *deviceXShape,
                       OpaqueDataBuffer *z,
                       const int64_t *zShape,
                       const int64_t *deviceZShape,
                       void *extraParams);

/**
 * z = x, converted between any two dtypes.
 */
void execTransformAny(void **extraPointers,
                      int32_t opNum,
                      OpaqueDataBuffer *x,
                      const int64_t *xShape,
                      const int64_t *deviceXShape,
                      OpaqueDataBuffer *z,
                      const int64_t *zShape,
                      const int64_t *deviceZShape,
                      void *extraParams);

/**
 * z = op(x, y), computed in the dtype of x. An operand whose length is not that of z is broadcast to it.
 * `extraParams` has the dtype of z.
 */
void execPairwiseTransform(void **extraPointers,
                           int32_t opNum,
                           OpaqueDataBuffer *x,
                           const int64_t *xShape,
                           const int64_t *deviceXShape,
                           OpaqueDataBuffer *y,
                           const int64_t *yShape,
                           const int64_t *deviceYShape,
                           OpaqueDataBuffer *z,
                           const int64_t *zShape,
                           const int64_t *deviceZShape,
                           void *extraParams);

/**
 * `execPairwiseTransform` for a bool z. y and `extraParams` have the dtype of x.
 */
void execPairwiseTransformBool(void **extraPointers,
                               int32_t opNum,
                               OpaqueDataBuffer *x,
                               const int64_t *xShape,
                               const int64_t *deviceXShape,
                               OpaqueDataBuffer *y,
                               const int64_t *yShape,
                               const int64_t *deviceYShape,
                               OpaqueDataBuffer *z,
                               const int64_t *zShape,
                               const int64_t *deviceZShape,
                               void *extraParams);

/**
 * z = op(x, y) for a y of one element. All three and `extraParams` have one dtype.
 */
void execScalar(void **extraPointers,
                int32_t opNum,
                OpaqueDataBuffer *x,
                const int64_t *xShape,
                const int64_t *deviceXShape,
                OpaqueDataBuffer *z,
                const int64_t *zShape,
                const int64_t *deviceZShape,
                OpaqueDataBuffer *y,
                const int64_t *yShape,
                const int64_t *deviceYShape,
                void *extraParams);

/**
 * `execScalar` for a bool z.
 */
void execScalarBool(void **extraPointers,
                    int32_t opNum,
                    OpaqueDataBuffer *x,
                    const int64_t *xShape,
                    const int64_t *deviceXShape,
                    OpaqueDataBuffer *z,
                    const int64_t *zShape,
                    const int64_t *deviceZShape,
                    OpaqueDataBuffer *y,
                    const int64_t *yShape,
                    const int64_t *deviceYShape,
                    void *extraParams);

/**
 * `execScalar` where TAD k along the dimensions uses element k of y. The TAD pointers are ignored and may be null.
 */
void execScalarTad(void **extraPointers,
                   int32_t opNum,
                   OpaqueDataBuffer *x,
                   const int64_t *xShape,
                   const int64_t *deviceXShape,
                   OpaqueDataBuffer *z,
                   const int64_t *zShape,
                   const int64_t *deviceZShape,
                   OpaqueDataBuffer *y,
                   const int64_t *yShape,
                   const int64_t *deviceYShape,
                   void *extraParams,
                   OpaqueDataBuffer *dimensions,
                   const int64_t *dimensionsShape,
                   const int64_t *deviceDimensionsShape,
                   const int64_t *tadShapeInfo,
                   const int64_t *tadOffsets,
                   const int64_t *tadShapeInfoZ,
                   const int64_t *tadOffsetsZ);

/**
 * `execScalarTad` for a bool z. `extraParams` has the dtype of x.
 */
void execScalarBoolTad(void **extraPointers,
                       int32_t opNum,
                       OpaqueDataBuffer *x,
                       const int64_t *xShape,
                       const int64_t *deviceXShape,
                       OpaqueDataBuffer *z,
                       const int64_t *zShape,
                       const int64_t *deviceZShape,
                       OpaqueDataBuffer *y,
                       const int64_t *yShape,
                       const int64_t *deviceYShape,
                       void *extraParams,
                       OpaqueDataBuffer *dimensions,
                       const int64_t *dimensionsShape,
                       const int64_t *deviceDimensionsShape,
                       const int64_t *tadShapeInfo,
                       const int64_t *tadOffsets,
                       const int64_t *tadShapeInfoZ,
                       const int64_t *tadOffsetsZ);

/**
 * z = op(x, y), where every TAD of x along the dimensions meets the whole of y. It is computed in the dtype of x.
 */
void execBroadcast(void **extraPointers,
                   int32_t opNum,
                   OpaqueDataBuffer *x,
                   const int64_t *xShape,
                   const int64_t *deviceXShape,
                   OpaqueDataBuffer *y,
                   const int64_t *yShape,
                   const int64_t *deviceYShape,
                   OpaqueDataBuffer *z,
                   const int64_t *zShape,
                   const int64_t *deviceZShape,
                   OpaqueDataBuffer *dimensions,
                   const int64_t *dimensionsShape,
                   const int64_t *deviceDimensionsShape);

/**
 * `execBroadcast` for a bool z. `extraParams` has the dtype of x.
 */
void execBroadcastBool(void **extraPointers,
                       int32_t opNum,
                       OpaqueDataBuffer *x,
                       const int64_t *xShape,
                       const int64_t *deviceXShape,
                       OpaqueDataBuffer *y,
                       const int64_t *yShape,
                       const int64_t *deviceYShape,
                       OpaqueDataBuffer *z,
                       const int64_t *zShape,
                       const int64_t *deviceZShape,
                       void *extraParams,
                       OpaqueDataBuffer *dimensions,
                       const int64_t *dimensionsShape,
                       const int64_t *deviceDimensionsShape);

/**
 * Sets the error: ND4J has no aggregate ops left, and its own function does nothing.
 */
void execAggregate(void **extras,
                   int32_t opNum,
                   void **arguments,
                   int32_t numArguments,
                   void **shapes,
                   int32_t numShapes,
                   int32_t *indexArguments,
                   int32_t numIndexArguments,
                   void **intArrays,
                   int32_t numIntArrays,
                   void *realArguments,
                   int32_t numRealArguments,
                   int32_t dataType);

/**
 * Sets the error, as `execAggregate` does.
 */
void execAggregateBatch(void **extras,
                        int32_t numAggregates,
                        int32_t opNum,
                        int32_t maxArgs,
                        int32_t maxShapes,
                        int32_t maxIntArrays,
                        int32_t maxIntArraySize,
                        int32_t maxIdx,
                        int32_t maxReals,
                        void *ptrToArguments,
                        int32_t dataType);

/**
 * Reduces all of x to a floating z, whose dtype `extraParams` has.
 */
void execReduceFloat(void **extraPointers,
                     int32_t opNum,
                     OpaqueDataBuffer *x,
                     const int64_t *xShape,
                     const int64_t *deviceXShape,
                     void *extraParams,
                     OpaqueDataBuffer *z,
                     const int64_t *zShape,
                     const int64_t *deviceZShape);

/**
 * `execReduceFloat` for each TAD along the dimensions. In every reduction, the result for TAD k goes to row-major
 * element k of z, whatever its shape; and the dimensions are a set of any integer dtype, where negative numbers
 * count from the end and {2147483647} means all.
 */
void execReduceFloat2(void **extraPointers,
                      int32_t opNum,
                      OpaqueDataBuffer *x,
                      const int64_t *xShape,
                      const int64_t *deviceXShape,
                      void *extraParams,
                      OpaqueDataBuffer *z,
                      const int64_t *zShape,
                      const int64_t *deviceZShape,
                      OpaqueDataBuffer *dimensions,
                      const int64_t *dimensionsShape,
                      const int64_t *deviceDimensionsShape);

/**
 * Reduces all of x to a z of the same dtype.
 */
void execReduceSame(void **extraPointers,
                    int32_t opNum,
                    OpaqueDataBuffer *x,
                    const int64_t *xShape,
                    const int64_t *deviceXShape,
                    void *extraParams,
                    OpaqueDataBuffer *z,
                    const int64_t *zShape,
                    const int64_t *deviceZShape);

/**
 * `execReduceSame` for each TAD along the dimensions.
 */
void execReduceSame2(void **extraPointers,
                     int32_t opNum,
                     OpaqueDataBuffer *x,
                     const int64_t *xShape,
                     const int64_t *deviceXShape,
                     void *extraParams,
                     OpaqueDataBuffer *z,
                     const int64_t *zShape,
                     const int64_t *deviceZShape,
                     OpaqueDataBuffer *dimensions,
                     const int64_t *dimensionsShape,
                     const int64_t *deviceDimensionsShape);

/**
 * Reduces all of x to a bool z.
 */
void execReduceBool(void **extraPointers,
                    int32_t opNum,
                    OpaqueDataBuffer *x,
                    const int64_t *xShape,
                    const int64_t *deviceXShape,
                    void *extraParams,
                    OpaqueDataBuffer *z,
                    const int64_t *zShape,
                    const int64_t *deviceZShape);

/**
 * `execReduceBool` for each TAD along the dimensions.
 */
void execReduceBool2(void **extraPointers,
                     int32_t opNum,
                     OpaqueDataBuffer *x,
                     const int64_t *xShape,
                     const int64_t *deviceXShape,
                     void *extraParams,
                     OpaqueDataBuffer *z,
                     const int64_t *zShape,
                     const int64_t *deviceZShape,
                     OpaqueDataBuffer *dimensions,
                     const int64_t *dimensionsShape,
                     const int64_t *deviceDimensionsShape);

/**
 * Reduces all of x to an int64 z. `extraParams` has the dtype of x.
 */
void execReduceLong(void **extraPointers,
                    int32_t opNum,
                    OpaqueDataBuffer *x,
                    const int64_t *xShape,
                    const int64_t *deviceXShape,
                    void *extraParams,
                    OpaqueDataBuffer *z,
                    const int64_t *zShape,
                    const int64_t *deviceZShape);

/**
 * `execReduceLong` for each TAD along the dimensions.
 */
void execReduceLong2(void **extraPointers,
                     int32_t opNum,
                     OpaqueDataBuffer *x,
                     const int64_t *xShape,
                     const int64_t *deviceXShape,
                     void *extraParams,
                     OpaqueDataBuffer *z,
                     const int64_t *zShape,
                     const int64_t *deviceZShape,
                     OpaqueDataBuffer *dimensions,
                     const int64_t *dimensionsShape,
                     const int64_t *deviceDimensionsShape);

/**
 * Finds a row-major position in all of x, as int64 or int32. `extraParams` has the dtype of x.
 */
void execIndexReduceScalar(void **extraPointers,
                           int32_t opNum,
                           OpaqueDataBuffer *x,
                           const int64_t *xShape,
                           const int64_t *deviceXShape,
                           void *extraParams,
                           OpaqueDataBuffer *z,
                           const int64_t *zShape,
                           const int64_t *deviceZShape);

/**
 * `execIndexReduceScalar` for each TAD along the dimensions.
 */
void execIndexReduce(void **extraPointers,
                     int32_t opNum,
                     OpaqueDataBuffer *x,
                     const int64_t *xShape,
                     const int64_t *deviceXShape,
                     void *extraParams,
                     OpaqueDataBuffer *z,
                     const int64_t *zShape,
                     const int64_t *deviceZShape,
                     OpaqueDataBuffer *dimensions,
                     const int64_t *dimensionsShape,
                     const int64_t *deviceDimensionsShape);

/**
 * The variance (op 0) or standard deviation (op 1) of all of x, to a floating z. `biasCorrected` divides by n - 1.
 */
void execSummaryStatsScalar(void **extraPointers,
                            int32_t opNum,
                            OpaqueDataBuffer *x,
                            const int64_t *xShape,
                            const int64_t *deviceXShape,
                            void *extraParams,
                            OpaqueDataBuffer *z,
                            const int64_t *zShape,
                            const int64_t *deviceZShape,
                            bool biasCorrected);

/**
 * The same as `execSummaryStatsScalar`.
 */
void execSummaryStats(void **extraPointers,
                      int32_t opNum,
                      OpaqueDataBuffer *x,
                      const int64_t *xShape,
                      const int64_t *deviceXShape,
                      void *extraParams,
                      OpaqueDataBuffer *z,
                      const int64_t *zShape,
                      const int64_t *deviceZShape,
                      bool biasCorrected);

/**
 * `execSummaryStatsScalar` for each TAD along the dimensions. The TAD pointers are ignored and may be null.
 */
void execSummaryStatsTad(void **extraPointers,
                         int32_t opNum,
                         OpaqueDataBuffer *x,
                         const int64_t *xShape,
                         const int64_t *deviceXShape,
                         void *extraParams,
                         OpaqueDataBuffer *z,
                         const int64_t *zShape,
                         const int64_t *deviceZShape,
                         OpaqueDataBuffer *dimensions,
                         const int64_t *dimensionsShape,
                         const int64_t *deviceDimensionsShape,
                         bool biasCorrected,
                         const int64_t *tadShapeInfo,
                         const int64_t *tadOffsets);

/**
 * Reduces x and y, which have the same length, to a floating z, whose dtype `extraParams` has. Op 4 takes its
 * tolerance from the third constant here, and from the first along dimensions.
 */
void execReduce3Scalar(void **extraPointers,
                       int32_t opNum,
                       OpaqueDataBuffer *x,
                       const int64_t *xShape,
                       const int64_t *deviceXShape,
                       void *extraParams,
                       OpaqueDataBuffer *y,
                       const int64_t *yShape,
                       const int64_t *deviceYShape,
                       OpaqueDataBuffer *z,
                       const int64_t *zShape,
                       const int64_t *deviceZShape);

/**
 * The same as `execReduce3Scalar`.
 */
void execReduce3(void **extraPointers,
                 int32_t opNum,
                 OpaqueDataBuffer *x,
                 const int64_t *xShape,
                 const int64_t *deviceXShape,
                 void *extraParams,
                 OpaqueDataBuffer *y,
                 const int64_t *yShape,
                 const int64_t *deviceYShape,
                 OpaqueDataBuffer *z,
                 const int64_t *zShape,
                 const int64_t *deviceZShape);

/**
 * `execReduce3Scalar` for TAD k of both arrays; or, if their lengths differ, for the shorter array and each TAD of
 * the longer. The TAD pointers are ignored and may be null.
 */
void execReduce3Tad(void **extraPointers,
                    int32_t opNum,
                    OpaqueDataBuffer *x,
                    const int64_t *xShape,
                    const int64_t *deviceXShape,
                    void *extraParams,
                    OpaqueDataBuffer *y,
                    const int64_t *yShape,
                    const int64_t *deviceYShape,
                    OpaqueDataBuffer *z,
                    const int64_t *zShape,
                    const int64_t *deviceZShape,
                    OpaqueDataBuffer *dimensions,
                    const int64_t *dimensionsShape,
                    const int64_t *deviceDimensionsShape,
                    const int64_t *tadOnlyShapeInfo,
                    const int64_t *tadOffsets,
                    const int64_t *yTadOnlyShapeInfo,
                    const int64_t *yTadOffsets);

/**
 * `execReduce3Scalar` for every TAD of x and every TAD of y: z is [TADs of x, TADs of y]. The TAD pointers are
 * ignored and may be null.
 */
void execReduce3All(void **extraPointers,
                    int32_t opNum,
                    OpaqueDataBuffer *x,
                    const int64_t *xShape,
                    const int64_t *deviceXShape,
                    void *extraParams,
                    OpaqueDataBuffer *y,
                    const int64_t *yShape,
                    const int64_t *deviceYShape,
                    OpaqueDataBuffer *z,
                    const int64_t *zShape,
                    const int64_t *deviceZShape,
                    OpaqueDataBuffer *dimensions,
                    const int64_t *dimensionsShape,
                    const int64_t *deviceDimensionsShape,
                    const int64_t *xTadShape,
                    const int64_t *xOffsets,
                    const int64_t *yTadShape,
                    const int64_t *yOffsets);

/**
 * A new context. Free it with `deleteGraphContext`.
 */
struct OpaqueContext *createGraphContext(int32_t nodeId);

/**
 * The context's own generator, which its random ops draw from and advance. Borrowed: do not delete it.
 */
OpaqueRandomGenerator *getGraphContextRandomGenerator(struct OpaqueContext *ptr);

/**
 * When true, an output that is not set is the input with the same index.
 */
void markGraphContextInplace(struct OpaqueContext *ptr, bool reallyInplace);

/**
 * When true, an output need only have the right number of elements, not the right shape.
 */
void ctxShapeFunctionOverride(struct OpaqueContext *ptr, bool reallyOverride);

/**
 * Sets or replaces input `index`. The context copies the shapeInfo and shares the storage. An empty array needs no
 * buffer.
 */
void setGraphContextInputBuffer(struct OpaqueContext *ptr,
                                int32_t index,
                                OpaqueDataBuffer *databuffer,
                                void *shapeInfo,
                                void *specialShapeInfo);

/**
 * Sets or replaces output `index`, as `setGraphContextInputBuffer` does an input.
 */
void setGraphContextOutputBuffer(struct OpaqueContext *ptr,
                                 int32_t index,
                                 OpaqueDataBuffer *databuffer,
                                 void *shapeInfo,
                                 void *specialShapeInfo);

/**
 * Sets or replaces input `index` from a bare address, which must stay valid until the op has run.
 */
void setGraphContextInputArray(struct OpaqueContext *ptr,
                               int32_t index,
                               void *buffer,
                               void *shapeInfo,
                               void *specialBuffer,
                               void *specialShapeInfo);

/**
 * Sets or replaces output `index` from a bare address, which must stay valid until the op has run.
 */
void setGraphContextOutputArray(struct OpaqueContext *ptr,
                                int32_t index,
                                void *buffer,
                                void *shapeInfo,
                                void *specialBuffer,
                                void *specialShapeInfo);

/**
 * Copies and replaces the floating arguments.
 */
void setGraphContextTArguments(struct OpaqueContext *ptr, double *arguments, int32_t numberOfArguments);

/**
 * Copies and replaces the integer arguments.
 */
void setGraphContextIArguments(struct OpaqueContext *ptr, int64_t *arguments, int32_t numberOfArguments);

/**
 * Copies and replaces the dtype arguments.
 */
void setGraphContextDArguments(struct OpaqueContext *ptr, int32_t *arguments, int32_t numberOfArguments);

/**
 * Copies and replaces the boolean arguments.
 */
void setGraphContextBArguments(struct OpaqueContext *ptr, bool *arguments, int32_t numberOfArguments);

/**
 * Drops the inputs and outputs. Arguments, flags and the generator stay.
 */
void ctxPurge(struct OpaqueContext *ptr);

/**
 * No effect: there are no vendor kernels to allow or forbid.
 */
void ctxAllowHelpers(struct OpaqueContext *ptr, bool reallyAllow);

/**
 * No effect: the mode only chooses between vendor kernels.
 */
void ctxSetExecutionMode(struct OpaqueContext *ptr, int32_t execMode);

/**
 * No effect: there is no device.
 */
void setGraphContextCudaContext(struct OpaqueContext *ptr,
                                void *stream,
                                void *reductionPointer,
                                void *allocationPointer);

/**
 * Frees the context, from any thread. Null is accepted.
 */
void deleteGraphContext(struct OpaqueContext *ptr);

/**
 * The catalogue of named ops: a record `name:hash:inputs:outputs:inplace:tArgs:iArgs:;` for each name and synonym.
 * The library owns the text.
 */
const char *getAllCustomOps(void);

/**
 * A line `family number name` for every op. Named ops are the family `custom`, numbered by their hash.
 * The library owns the text.
 */
const char *getAllOperations(void);

/**
 * Runs the op with this hash on an `OpaqueContext`. Returns 0, or 20 and sets the error. Outputs that the context
 * lacks are computed and dropped.
 */
int32_t execCustomOp2(void **extraPointers, int64_t opHashCode, void *context);

/**
 * Runs the op with this hash on bare addresses and shapeInfos. Returns 0, or 20 and sets the error.
 */
int32_t execCustomOp(void **extraPointers,
                     int64_t opHashCode,
                     void **inputBuffers,
                     void **inputShapes,
                     int32_t numInput,
                     void **outputBuffers,
                     void **outputShapes,
                     int32_t numOutputs,
                     double *tArgs,
                     int32_t numTArgs,
                     int64_t *iArgs,
                     int32_t numIArgs,
                     bool *bArgs,
                     int32_t numBArgs,
                     bool isInplace);

/**
 * `calculateOutputShapes2` without input data, boolean or dtype arguments. It fails for an op whose output shapes
 * depend on input values.
 */
struct OpaqueShapeList *calculateOutputShapes(void **extraPointers,
                                              int64_t hash,
                                              void **inputShapes,
                                              int32_t numInputShapes,
                                              double *tArgs,
                                              int32_t numTArgs,
                                              int64_t *iArgs,
                                              int32_t numIArgs);

/**
 * The shapeInfos of the outputs that the op would give, or null. `inputBuffers` holds bare addresses; those of empty
 * inputs are not read. Free the list with `deleteShapeList`.
 */
struct OpaqueShapeList *calculateOutputShapes2(void **extraPointers,
                                               int64_t hash,
                                               void **inputBuffers,
                                               void **inputShapes,
                                               int32_t numInputShapes,
                                               double *tArgs,
                                               int32_t numTArgs,
                                               int64_t *iArgs,
                                               int32_t numIArgs,
                                               bool *bArgs,
                                               int32_t numBArgs,
                                               int32_t *dArgs,
                                               int32_t numDArgs);

/**
 * The number of shapeInfos in the list, or 0 on failure.
 */
int64_t getShapeListSize(struct OpaqueShapeList *list);

/**
 * ShapeInfo number `i`, valid until the list is deleted, or null.
 */
const int64_t *getShape(struct OpaqueShapeList *list, int64_t i);

/**
 * Frees an `OpaqueShapeList`. Null is accepted.
 */
void deleteShapeList(void *ptr);

/**
 * A new generator, with states as `setRandomGeneratorStates` sets them. Free it with `deleteRandomGenerator`.
 */
OpaqueRandomGenerator *createRandomGenerator(int64_t rootSeed, int64_t nodeSeed);

/**
 * Sets both states. A root of 0 means the time in milliseconds, and a node of 0 means 1298567341.
 */
void setRandomGeneratorStates(OpaqueRandomGenerator *ptr, int64_t rootSeed, int64_t nodeSeed);

/**
 * The root state, which never advances.
 */
int64_t getRandomGeneratorRootState(OpaqueRandomGenerator *ptr);

/**
 * The node state.
 */
int64_t getRandomGeneratorNodeState(OpaqueRandomGenerator *ptr);

/**
 * The value in [0, 1) at `index`. The state does not advance.
 */
float getRandomGeneratorRelativeFloat(OpaqueRandomGenerator *ptr, int64_t index);

/**
 * The value in [0, 1) at `index`. The state does not advance.
 */
double getRandomGeneratorRelativeDouble(OpaqueRandomGenerator *ptr, int64_t index);

/**
 * The non-negative integer at `index`. The state does not advance.
 */
int32_t getRandomGeneratorRelativeInt(OpaqueRandomGenerator *ptr, int64_t index);

/**
 * The non-negative integer at `index`. The state does not advance.
 */
int64_t getRandomGeneratorRelativeLong(OpaqueRandomGenerator *ptr, int64_t index);

/**
 * The next value in [0, 1). The state advances.
 */
float getRandomGeneratorNextFloat(OpaqueRandomGenerator *ptr);

/**
 * The next value in [0, 1). The state advances.
 */
double getRandomGeneratorNextDouble(OpaqueRandomGenerator *ptr);

/**
 * The next non-negative integer. The state advances.
 */
int32_t getRandomGeneratorNextInt(OpaqueRandomGenerator *ptr);

/**
 * The next non-negative integer. The state advances.
 */
int64_t getRandomGeneratorNextLong(OpaqueRandomGenerator *ptr);

/**
 * Frees a generator from `createRandomGenerator`. Null is accepted.
 */
void deleteRandomGenerator(OpaqueRandomGenerator *ptr);

/**
 * A new generator with both states set to `seed`. Free it with `destroyRandom`.
 */
void *initRandom(void **extraPointers, int64_t seed, int64_t numberOfElements, void *pointerToBuffer);

/**
 * `setRandomGeneratorStates` with `seed` and 0.
 */
void refreshBuffer(void **extraPointers, int64_t seed, void *pointer);

/**
 * `setRandomGeneratorStates` with `seed` and 0.
 */
void reSeedBuffer(void **extraPointers, int64_t seed, void *pointer);

/**
 * Frees a generator from `initRandom`. Null is accepted.
 */
void destroyRandom(void *pointer);

/**
 * Fills a floating z from the `OpaqueRandomGenerator` in `state`, and advances it. `extraParams` has the dtype of z.
 */
void execRandom(void **extraPointers,
                int32_t opNum,
                void *state,
                OpaqueDataBuffer *z,
                const int64_t *zShape,
                const int64_t *deviceZShape,
                void *extraParams);

/**
 * `execRandom` for an op that reads x, which may be z.
 */
void execRandom2(void **extraPointers,
                 int32_t opNum,
                 void *state,
                 OpaqueDataBuffer *x,
                 const int64_t *xShape,
                 const int64_t *deviceXShape,
                 OpaqueDataBuffer *z,
                 const int64_t *zShape,
                 const int64_t *deviceZShape,
                 void *extraParams);

/**
 * `execRandom` for an op that reads x and y. The normal and binomial ops take y for means or probabilities, unless
 * it is z.
 */
void execRandom3(void **extraPointers,
                 int32_t opNum,
                 void *state,
                 OpaqueDataBuffer *x,
                 const int64_t *xShape,
                 const int64_t *deviceXShape,
                 OpaqueDataBuffer *y,
                 const int64_t *yShape,
                 const int64_t *deviceYShape,
                 OpaqueDataBuffer *z,
                 const int64_t *zShape,
                 const int64_t *deviceZShape,
                 void *extraParams);

/**
 * Sets how many threads one call may use, as `nd_set_threads` does. Values below 1 are ignored.
 */
void setOmpNumThreads(int32_t threads);

/**
 * How many threads one call may use, as `nd_threads` tells.
 */
int32_t ompGetMaxThreads(void);

/**
 * The threads of the current parallel region: 1, since a caller is never inside one.
 */
int32_t ompGetNumThreads(void);

/**
 * No effect: the size of the work decides how few threads it gets.
 */
void setOmpMinThreads(int32_t threads);

/**
 * Sets the length from which the cheapest ops are split over threads (at first 32768); dearer ops split sooner.
 * Values below 1 are ignored.
 */
void setElementThreshold(int32_t value);

/**
 * Sets the fewest TADs that an op which works TAD by TAD splits over threads (at first 1). Values below 1 are ignored.
 */
void setTADThreshold(int32_t value);

/**
 * Chooses the instruction set and the thread count now, rather than in the first op. Optional.
 */
void initializeDevicesAndFunctions(void);

/**
 * No effect: the library never calls the caller's BLAS.
 */
void initializeFunctions(void **functions);

/**
 * Sets the debug flag. With both it and the verbose flag, each op run by name or hash reports on standard error.
 */
void enableDebugMode(bool reallyEnable);

/**
 * Sets the verbose flag; see `enableDebugMode`.
 */
void enableVerboseMode(bool reallyEnable);

/**
 * False, so that ND4J's Java keeps its own dtype checks.
 */
bool isExperimentalEnabled(void);

/**
 * True: only a GPU's BLAS has a version to match.
 */
bool isBlasVersionMatches(int32_t major, int32_t minor, int32_t build);

/**
 * The instruction set in use: 1 baseline, 2 AVX2, 3 AVX-512.
 */
int32_t binaryLevel(void);

/**
 * The CPU's best instruction set, on the scale of `binaryLevel`.
 */
int32_t optimalLevel(void);

/**
 * True: the library runs on every CPU of its architecture.
 */
bool isMinimalRequirementsMet(void);

/**
 * Whether the best instruction set is in use, as it is unless `NATIVEOPS_SIMD` names a lower one.
 */
bool isOptimalRequirementsMet(void);

/**
 * The text of `nd_build_info`. The library owns it.
 */
const char *buildInfo(void);

/**
 * The number of GPUs: 0.
 */
int32_t getAvailableDevices(void);

/**
 * The current device: 0, the host.
 */
int32_t getDevice(void);

/**
 * Returns 0. Any device but 0, the host, is an error.
 */
int32_t setDevice(int32_t deviceId);

/**
 * "CPU". The library owns the text.
 */
const char *getDeviceName(int32_t deviceId);

/**
 * 0: the host has no compute capability.
 */
int32_t getDeviceMajor(int32_t deviceId);

/**
 * 0: the host has no compute capability.
 */
int32_t getDeviceMinor(int32_t deviceId);

/**
 * 0: there is no device memory.
 */
int64_t getDeviceFreeMemory(int32_t deviceId);

/**
 * 0: there is no device memory.
 */
int64_t getDeviceTotalMemory(int32_t deviceId);

/**
 * 0: there is no device memory.
 */
int64_t getDeviceFreeMemoryDefault(void);

/**
 * Null: there is no device memory.
 */
void *mallocDevice(int64_t memorySize, int32_t deviceId, int32_t flags);

/**
 * Returns 0: there is no device memory to free.
 */
int32_t freeDevice(void *pointer, int32_t deviceId);

/**
 * Null: there is no constant memory.
 */
void *getConstantSpace(void);

/**
 * Copies `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
 */
int32_t memcpySync(void *dst, void *src, int64_t size, int32_t flags, void *reserved);

/**
 * Copies `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
 */
int32_t memcpyAsync(void *dst, void *src, int64_t size, int32_t flags, void *reserved);

/**
 * Returns 0 and sets the error: there is no constant memory to copy to.
 */
int32_t memcpyConstantAsync(int64_t dst, void *src, int64_t size, int32_t flags, void *reserved);

/**
 * Fills `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
 */
int32_t memsetSync(void *dst, int32_t value, int64_t size, int32_t flags, void *reserved);

/**
 * Fills `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
 */
int32_t memsetAsync(void *dst, int32_t value, int64_t size, int32_t flags, void *reserved);

/**
 * Null: every call on the host finishes before it returns, so it needs none.
 */
void *createContext(void);

/**
 * Null: every call on the host finishes before it returns, so it needs none.
 */
void *createStream(void);

/**
 * Null: every call on the host finishes before it returns, so it needs none.
 */
void *createEvent(void);

/**
 * Returns 0: no work is ever pending.
 */
int32_t registerEvent(void *event, void *stream);

/**
 * Returns 0: no work is ever pending.
 */
int32_t destroyEvent(void *event);

/**
 * Returns 0: no work is ever pending.
 */
int32_t streamSynchronize(void *stream);

/**
 * Returns 0: no work is ever pending.
 */
int32_t eventSynchronize(void *event);

/**
 * No effect: the host has no grid.
 */
void setGridLimit(int32_t gridSize);

/**
 * No effect: there is no NEC vector engine.
 */
void setVedaDeviceLibFolder(const char *path);

/**
 * No effect: one device has no peers.
 */
void enableP2P(bool reallyEnable);

/**
 * No effect: one device has no peers.
 */
void checkP2P(void);

/**
 * True: the one device reaches all memory.
 */
bool isP2PAvailable(void);

/**
 * The process-wide launch context. The library owns it.
 */
struct OpaqueLaunchContext *defaultLaunchContext(void);

/**
 * Null: only a GPU has one.
 */
void *lcScalarPointer(struct OpaqueLaunchContext *lc);

/**
 * Null: only a GPU has one.
 */
void *lcReductionPointer(struct OpaqueLaunchContext *lc);

/**
 * Null: only a GPU has one.
 */
void *lcAllocationPointer(struct OpaqueLaunchContext *lc);

/**
 * Null: only a GPU has one.
 */
void *lcExecutionStream(struct OpaqueLaunchContext *lc);

/**
 * Null: only a GPU has one.
 */
void *lcCopyStream(struct OpaqueLaunchContext *lc);

/**
 * Null: only a GPU has one.
 */
void *lcBlasHandle(struct OpaqueLaunchContext *lc);

/**
 * Null: only a GPU has one.
 */
void *lcSolverHandle(struct OpaqueLaunchContext *lc);

/**
 * Runs the `FlatGraph` at `flat_buffer_pointer` on the arrays that it holds, those of its placeholders too. The result
 * has the outputs of its last nodes; or every variable, if its output mode is `VARIABLE_SPACE` and it has no condition
 * or loop. Null after an error.
 */
struct OpaqueResultWrapper *executeFlatGraph(void **extraPointers, void *flatBufferPointer);

/**
 * The bytes of the `FlatResult`.
 */
int64_t getResultWrapperSize(struct OpaqueResultWrapper *ptr);

/**
 * The `FlatResult`, which the wrapper owns.
 */
void *getResultWrapperPointer(struct OpaqueResultWrapper *ptr);

/**
 * Frees the result of `executeFlatGraph`. Null is accepted.
 */
void deleteResultWrapper(void *ptr);

/**
 * Keeps a copy of a `FlatGraph` under `graph_id`, in the place of any other. Returns 0, or 1 after an error.
 */
int32_t registerGraph(void **extraPointers, int64_t graphId, void *flatBufferPointer);

/**
 * Drops the graph with this id, if there is one, and returns 0. A run of it goes on.
 */
int32_t unregisterGraph(void **extraPointers, int64_t graphId);

/**
 * Runs a registered graph, with `num_inputs` arrays in the places of the variables whose ids are `input_indices`.
 * The results are those of `executeFlatGraph`. Null after an error.
 */
struct OpaqueVariablesSet *executeStoredGraph(void **extraPointers,
                                              int64_t graphId,
                                              void **inputBuffers,
                                              void **inputShapes,
                                              int32_t *inputIndices,
                                              int32_t numInputs);

/**
 * The number of results.
 */
int64_t getVariablesSetSize(struct OpaqueVariablesSet *set);

/**
 * 0, since a run that fails gives no set; and 1 for null.
 */
int32_t getVariablesSetStatus(struct OpaqueVariablesSet *set);

/**
 * Frees the results of `executeStoredGraph`. Null is accepted.
 */
void deleteVariablesSet(struct OpaqueVariablesSet *pointer);

/**
 * Result number `i`, which the set owns.
 */
struct OpaqueVariable *getVariable(struct OpaqueVariablesSet *set, int64_t i);

/**
 * The id of its node.
 */
int32_t getVariableId(struct OpaqueVariable *variable);

/**
 * Which output of its node it is.
 */
int32_t getVariableIndex(struct OpaqueVariable *variable);

/**
 * Its name, which the set owns.
 */
const char *getVariableName(struct OpaqueVariable *variable);

/**
 * Its shapeInfo, which the set owns.
 */
const int64_t *getVariableShape(struct OpaqueVariable *variable);

/**
 * Its elements, which the set owns. Strings are an error.
 */
void *getVariableBuffer(struct OpaqueVariable *variable);

/**
 * A new state for `execCustomOpWithScope`. Freed with `deleteGraphState`.
 */
void *getGraphState(int64_t id);

/**
 * Frees a state. Null is accepted.
 */
void deleteGraphState(void *state);

/**
 * `execCustomOp` without arguments. No function of NativeOps adds a scope to a state, so naming one is an error;
 * conditions and loops run within graphs. Returns 0, or another status after an error.
 */
int32_t execCustomOpWithScope(void **extraPointers,
                              void *state,
                              int64_t opHash,
                              int64_t *scopes,
                              int32_t numScopes,
                              void **inputBuffers,
                              void **inputShapes,
                              int32_t numInputs,
                              void **outputBuffers,
                              void **outputShapes,
                              int32_t numOutputs);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif /* ND_NO_NATIVEOPS */

#endif /* NATIVEOPS_H */
