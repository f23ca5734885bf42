// nativeops for C++17: an array that frees itself, with operators, slicing and exceptions. It is a thin layer over
// nativeops.h, whose rules on threads and aliasing hold here too.
#ifndef NATIVEOPS_HPP
#define NATIVEOPS_HPP

#include <array>
#include <complex>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "nativeops.h"

namespace nd {

/// What every failure throws. `what()` names the op and the offending value.
class error : public std::runtime_error {
  public:
    error(nd_status status, const std::string &message) : std::runtime_error(message), status_(status) {}

    /// One of the `ND_ERROR_` codes.
    nd_status status() const noexcept { return status_; }

  private:
    nd_status status_;
};

/// Throws unless a call of the C API succeeded.
inline void check(nd_status status) {
    if (status != ND_OK) throw error(status, nd_last_error());
}

/// Sizes, strides or axes.
using dims = std::vector<int64_t>;

/// Whether arrays hold `T`: bool, an integer, float, double, or a std::complex of those two.
template <class T>
inline constexpr bool is_element =
    (std::is_integral_v<T> && sizeof(T) <= 8) || std::is_same_v<T, float> || std::is_same_v<T, double> ||
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

/// The dtype of arrays that hold `T`.
template <class T> constexpr nd_dtype dtype_of() {
    static_assert(is_element<T>, "no array holds this type");
    if (std::is_same_v<T, bool>) return ND_BOOL;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? ND_FLOAT32 : ND_FLOAT64;
    if (!std::is_integral_v<T>) return sizeof(T) == 8 ? ND_COMPLEX64 : ND_COMPLEX128;
    return (std::is_signed_v<T> ? ND_INT8 : ND_UINT8) + (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4);
}

/// Python's `start:stop:step`. `{}` leaves a bound out.
struct slice {
    std::optional<int64_t> start, stop;
    int64_t step;

    constexpr explicit slice(std::optional<int64_t> from = {}, std::optional<int64_t> to = {}, int64_t by = 1)
        : start(from), stop(to), step(by) {}
};

/// The whole of an axis.
inline constexpr slice all{};

namespace detail {

template <class T> using if_element = std::enable_if_t<is_element<T>, int>;

/// A count for C. One that is too large stays so, and is refused there.
template <class List> int32_t count(const List &list) {
    constexpr auto most = (std::numeric_limits<int32_t>::max)();
    return list.size() < size_t{most} ? static_cast<int32_t>(list.size()) : most;
}

inline const char *c_string(const std::string &text) {
    if (text.find('\0') != std::string::npos) throw error(ND_ERROR_ARGUMENT, "a name or path contains a NUL");
    return text.c_str();
}

inline std::string utf8(const std::filesystem::path &path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

} // namespace detail

/// A parameter that is one integer or several, such as axes: `0`, `{0, 1}`, or `{}` to leave it out.
struct ints {
    std::optional<dims> values;

    ints() = default;
    ints(int64_t value) : values(dims{value}) {}
    ints(std::initializer_list<int64_t> list) : values(dims(list)) {}
    ints(dims list) : values(std::move(list)) {}
};

/// A parameter that is an integer or a float, and is held exactly.
struct number {
    nd_param held{};

    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0> number(T value) {
        if constexpr (std::is_floating_point_v<T>) {
            held.kind = ND_PARAM_FLOAT, held.real = static_cast<double>(value);
        } else {
            held.kind = std::is_signed_v<T> ? ND_PARAM_INT : ND_PARAM_UNSIGNED;
            held.integer = static_cast<int64_t>(value);
        }
    }
};

/// A named argument of `call`: a number, a list, the word for a choice, or an optional one of those.
class param {
  public:
    param(const char *name, number value) : name_(name), held_(value.held) {}
    param(const char *name, const ints &value) : name_(name), ints_(value.values.value_or(dims())) {
        held_.kind = value.values ? ND_PARAM_INTS : absent;
    }
    param(const char *name, std::vector<double> values) : name_(name), floats_(std::move(values)) {
        held_.kind = ND_PARAM_FLOATS;
    }
    param(const char *name, std::string text) : name_(name), text_(std::move(text)) { held_.kind = ND_PARAM_TEXT; }
    param(const char *name, const char *text) : param(name, std::string(text)) {}
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    param(const char *name, T value) : param(name, number(value)) {}
    template <class T, std::enable_if_t<std::is_enum_v<T>, long> = 0>
    param(const char *name, T choice) : param(name, word(choice)) {}
    template <class T> param(const char *name, const std::optional<T> &value) : name_(name) {
        held_.kind = absent;
        if (value) *this = param(name, *value);
    }

    /// Those of `params` that are given, for the C API. They point into `params`.
    static std::vector<nd_param> given(const std::vector<param> &params) {
        std::vector<nd_param> found;
        for (const param &each : params) {
            if (each.held_.kind == absent) continue;
            nd_param &held = found.emplace_back(each.held_);
            held.name = each.name_;
            if (held.kind == ND_PARAM_INTS) held.data = each.ints_.data(), held.count = detail::count(each.ints_);
            if (held.kind == ND_PARAM_FLOATS) held.data = each.floats_.data(), held.count = detail::count(each.floats_);
            if (held.kind == ND_PARAM_TEXT) held.data = detail::c_string(each.text_);
        }
        return found;
    }

  private:
    static constexpr int32_t absent = -1;

    const char *name_;
    nd_param held_{};
    dims ints_;
    std::vector<double> floats_;
    std::string text_;
};

/// An n-dimensional array. As in NumPy, copies of this object and views share the elements; `copy()` duplicates them.
/// Negative axes and indices count from the end.
class array {
  public:
    /// No array. Any use but assigning to it throws.
    array() = default;

    /// Takes over a handle from the C API.
    static array adopt(nd_array *handle) {
        array owner;
        owner.handle_.reset(handle, nd_free);
        return owner;
    }

    /// The array that a C function gives through its last parameter: `array::made_by(nd_real, x.get())`.
    template <class Function, class... Arguments> static array made_by(Function function, Arguments... arguments) {
        nd_array *handle = nullptr;
        check(function(arguments..., &handle));
        return adopt(handle);
    }

    /// The first output of a typed op.
    static array result_of(const char *op, const std::vector<array> &inputs, const std::vector<param> &params) {
        const std::vector<nd_array *> given = handles(inputs);
        const std::vector<nd_param> named = param::given(params);
        nd_array *output = nullptr;
        check(nd_call(op, given.data(), detail::count(given), named.data(), detail::count(named), &output, 1, nullptr,
                      0));
        return adopt(output);
    }

    /// The handles of `arrays`, for the C API.
    static std::vector<nd_array *> handles(const std::vector<array> &arrays) {
        std::vector<nd_array *> found;
        for (const array &each : arrays) found.push_back(each.get());
        return found;
    }

    /// A literal, which takes the dtype of the arrays beside it: so `x * 2.0` keeps floats single.
    template <class T, detail::if_element<T> = 0>
    array(T value) : array(made_by(nd_literal, &value, dtype_of<T>())) {}

    /// A copy of row-major `values`; by default a vector. One size of `shape` may be -1.
    template <class T> static array from(const std::vector<T> &values, const dims &shape = {-1}) {
        const auto size = static_cast<int64_t>(values.size());
        if constexpr (std::is_same_v<T, bool>) {
            return from(std::vector<uint8_t>(values.begin(), values.end()), shape).astype(ND_BOOL);
        } else if constexpr (is_element<T>) {
            return made_by(nd_from_data, values.data(), dtype_of<T>(), 1, &size).reshape(shape);
        } else {
            const std::vector<std::string> strings(values.begin(), values.end());
            std::vector<const char *> texts;
            dims lengths;
            for (const std::string &string : strings) {
                texts.push_back(string.data());
                lengths.push_back(static_cast<int64_t>(string.size()));
            }
            return made_by(nd_from_strings, texts.data(), lengths.data(), 1, &size).reshape(shape);
        }
    }

    template <class T> static array from(std::initializer_list<T> values, const dims &shape = {-1}) {
        return from(std::vector<T>(values), shape);
    }

    /// An array on your memory, which must outlive it and its views. `strides` are in elements; none means row-major.
    template <class T> static array wrap(T *data, const dims &shape, const dims &strides = {}) {
        if (!strides.empty() && strides.size() != shape.size()) {
            throw error(ND_ERROR_SHAPE, "wrap: the strides and the shape differ in length");
        }
        const int64_t *steps = strides.empty() ? nullptr : strides.data();
        return made_by(nd_wrap, data, dtype_of<T>(), detail::count(shape), shape.data(), steps, nullptr, nullptr);
    }

    static array zeros(const dims &shape, nd_dtype dtype = ND_FLOAT32) {
        return made_by(nd_zeros, dtype, detail::count(shape), shape.data());
    }

    static array full(const dims &shape, double value, nd_dtype dtype = ND_FLOAT32) {
        return made_by(nd_full, dtype, detail::count(shape), shape.data(), value);
    }

    array(const array &) = default;
    array(array &&) noexcept = default;
    ~array() = default;

    /// Assigning to a variable makes it name another array.
    array &operator=(const array &) & = default;
    array &operator=(array &&) & noexcept = default;

    /// Assigning to a temporary view sets its elements: `x(0, all) = 1`.
    void operator=(const array &source) && { assign(source); }

    /// Sets the elements to `source`, broadcast and converted.
    void assign(const array &source) { check(nd_assign(get(), source.get())); }

    /// The handle, for the C API. It stays this object's.
    nd_array *get() const noexcept { return handle_.get(); }

    nd_dtype dtype() const { return info().dtype; }
    int rank() const { return info().rank; }
    int64_t size() const { return info().length; }

    dims shape() const {
        const nd_info facts = info();
        return {facts.shape, facts.shape + facts.rank};
    }

    /// In elements.
    dims strides() const {
        const nd_info facts = info();
        return {facts.strides, facts.strides + facts.rank};
    }

    /// The element at index 0 of every axis, from which `strides()` reach the others. `T` must be the array's type.
    template <class T> T *data() const { return static_cast<T *>(info_as<T>().data); }

    /// The element with one index for each axis, checked. `T` must be the array's type.
    template <class T, class... Indices> T &at(Indices... indices) const {
        static_assert((std::is_integral_v<Indices> && ...), "indices are integers");
        const nd_info facts = info_as<T>();
        if (facts.rank != sizeof...(indices) || facts.length == 0) {
            throw error(ND_ERROR_SHAPE, "at: the array is empty, or needs " + std::to_string(facts.rank) + " indices");
        }
        int64_t offset = 0, axis = 0;
        for (const int64_t index : std::initializer_list<int64_t>{static_cast<int64_t>(indices)...}) {
            const int64_t size = facts.shape[axis];
            if (index < -size || index >= size) {
                throw error(ND_ERROR_ARGUMENT, "at: index " + std::to_string(index) + " is out of range for axis " +
                                                   std::to_string(axis) + " of size " + std::to_string(size));
            }
            offset += (index < 0 ? index + size : index) * facts.strides[axis++];
        }
        return static_cast<T *>(facts.data)[offset];
    }

    /// The only element, converted to `T`.
    template <class T> T item() const {
        if (size() != 1) throw error(ND_ERROR_SHAPE, "item: there are " + std::to_string(size()) + " elements");
        return to_vector<T>()[0];
    }

    /// The elements in row-major order, converted to `T`. A string array gives std::string.
    template <class T> std::vector<T> to_vector() const {
        if constexpr (std::is_same_v<T, bool>) {
            const auto bytes = astype(ND_BOOL).to_vector<uint8_t>();
            return {bytes.begin(), bytes.end()};
        } else {
            std::vector<T> values(static_cast<size_t>(size()));
            if constexpr (std::is_same_v<T, std::string>) {
                for (size_t index = 0; index < values.size(); index++) {
                    const char *text = nullptr;
                    int64_t length = 0;
                    check(nd_string_at(get(), static_cast<int64_t>(index), &text, &length));
                    values[index].assign(text, static_cast<size_t>(length));
                }
            } else {
                check(nd_read(get(), dtype_of<T>(), values.data(), size()));
            }
            return values;
        }
    }

    /// NumPy's `x[1, :, 2:5]` is `x(1, all, slice(2, 5))`: a view, without the axes that a number picks from.
    template <class... Indices> array operator()(Indices... indices) const {
        array view = *this;
        [[maybe_unused]] int32_t axis = 0;
        ((view = view.pick(axis, indices)), ...);
        return view;
    }

    template <class Index> array operator[](Index index) const { return (*this)(index); }

    /// A view with another shape, or a copy if no view has it. One size may be -1.
    array reshape(const dims &shape) const { return made_by(nd_reshape, get(), detail::count(shape), shape.data()); }

    /// The view with its axes in this order; by default reversed.
    array transpose(const dims &axes = {}) const {
        return made_by(nd_permute, get(), detail::count(axes), axes.data());
    }

    array broadcast(const dims &shape) const {
        return made_by(nd_broadcast, get(), detail::count(shape), shape.data());
    }

    /// A dense copy, in order 'c' or 'f'.
    array copy(char order = 'c') const { return made_by(nd_copy, get(), order); }

    array astype(nd_dtype dtype) const { return made_by(nd_cast, get(), dtype); }

    // Generated by `make reference`: from here.

    /// Whether no element is 0.
    array all(ints axis = {}, bool keepdims = false) const {
        return array::result_of("all", {*this}, {{"axis", axis}, {"keepdims", keepdims}});
    }

    /// Whether some element is not 0.
    array any(ints axis = {}, bool keepdims = false) const {
        return array::result_of("any", {*this}, {{"axis", axis}, {"keepdims", keepdims}});
    }

    /// The row-major position of the first `max`.
    array argmax(ints axis = {}, bool keepdims = false, bool skip_nan = false) const {
        return array::result_of("argmax", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
    }

    /// The row-major position of the first `min`.
    array argmin(ints axis = {}, bool keepdims = false, bool skip_nan = false) const {
        return array::result_of("argmin", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
    }

    /// The int64 indices along the axis that `sort` takes its elements from.
    /// `stable`: Whether equal values must keep their order. They keep it without this too.
    array argsort(int64_t axis = -1, bool descending = false, bool stable = true) const {
        return array::result_of("argsort", {*this}, {{"axis", axis}, {"descending", descending}, {"stable", stable}});
    }

    /// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN.
    array clip(const array &min = {}, const array &max = {}) const {
        return array::result_of("clip", {*this, min, max}, {});
    }

    /// The greatest element. NaN wins, unless it is skipped.
    array (max)(ints axis = {}, bool keepdims = false, bool skip_nan = false) const {
        return array::result_of("max", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
    }

    /// The mean. Bools and integers give float64.
    array mean(ints axis = {}, bool keepdims = false, std::optional<nd_dtype> dtype = {}) const {
        return array::result_of("mean", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"dtype", dtype}});
    }

    /// The least element. NaN wins, unless it is skipped.
    array (min)(ints axis = {}, bool keepdims = false, bool skip_nan = false) const {
        return array::result_of("min", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
    }

    /// The product, with the dtypes of `sum`.
    array prod(ints axis = {}, bool keepdims = false, std::optional<nd_dtype> dtype = {}) const {
        return array::result_of("prod", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"dtype", dtype}});
    }

    /// The square root of `var`.
    array std(ints axis = {}, bool keepdims = false, double correction = 0.0) const {
        return array::result_of("std", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"correction", correction}});
    }

    /// The sum. Bools and small integers widen to 64 bits.
    /// `dtype`: What x is converted to first, and the result's dtype.
    array sum(ints axis = {}, bool keepdims = false, std::optional<nd_dtype> dtype = {}) const {
        return array::result_of("sum", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"dtype", dtype}});
    }

    /// Σ (x − mean)² / (n − correction).
    array var(ints axis = {}, bool keepdims = false, double correction = 0.0) const {
        return array::result_of("var", {*this}, {{"axis", axis}, {"keepdims", keepdims}, {"correction", correction}});
    }

    // Generated by `make reference`: to here.

    /// An op of one array, such as "exp" or "softmax".
    array apply(const std::string &op) const { return made_by(nd_unary, detail::c_string(op), get()); }

    /// A reduction such as "sum", "mean", "max" or "argmax" along `axes`; by default along all.
    array reduce(const std::string &op, const dims &axes = {}, bool keep_dims = false) const {
        return made_by(nd_reduce, detail::c_string(op), get(), detail::count(axes), axes.data(), keep_dims);
    }

    /// `*this symbol other`, broadcast and promoted as `nd_operator` describes. It also knows "//", "**" and "@".
    array operate(const char *symbol, const array &other) const {
        return made_by(nd_operator, symbol, get(), other.held());
    }

#define ND_OPERATOR(symbol)                                                                                            \
    friend array operator symbol(const array &x, const array &y) { return x.operate(#symbol, y); }
#define ND_ARITHMETIC(symbol)                                                                                          \
    ND_OPERATOR(symbol)                                                                                                \
    array &operator symbol##=(const array &other) { return update(#symbol, other); }

    ND_ARITHMETIC(+) ND_ARITHMETIC(-) ND_ARITHMETIC(*) ND_ARITHMETIC(/) ND_ARITHMETIC(%)
    ND_ARITHMETIC(&) ND_ARITHMETIC(|) ND_ARITHMETIC(^) ND_ARITHMETIC(<<) ND_ARITHMETIC(>>)
    ND_OPERATOR(==) ND_OPERATOR(!=) ND_OPERATOR(<) ND_OPERATOR(<=) ND_OPERATOR(>) ND_OPERATOR(>=)

#undef ND_ARITHMETIC
#undef ND_OPERATOR

    array operator-() const { return made_by(nd_operator, "-", get(), nullptr); }
    array operator~() const { return made_by(nd_operator, "~", get(), nullptr); }

    /// Prints as NumPy does.
    friend std::ostream &operator<<(std::ostream &stream, const array &x) {
        size_t length = 0;
        check(nd_format(x.get(), nullptr, 0, &length));
        std::string text(length, '\0');
        check(nd_format(x.get(), text.data(), length + 1, nullptr));
        return stream << text;
    }

  private:
    std::shared_ptr<nd_array> handle_;

    /// For where C would take null to mean something else.
    nd_array *held() const {
        if (!handle_) throw error(ND_ERROR_ARGUMENT, "an operand holds no array");
        return get();
    }

    nd_info info() const {
        nd_info facts{};
        check(nd_describe(get(), &facts));
        return facts;
    }

    template <class T> nd_info info_as() const {
        const nd_info facts = info();
        const nd_dtype wanted = dtype_of<std::remove_const_t<T>>();
        if (facts.dtype != wanted) {
            throw error(ND_ERROR_DTYPE, std::string("the array holds ") + nd_dtype_name(facts.dtype) + ", not " +
                                            nd_dtype_name(wanted));
        }
        return facts;
    }

    template <class Index, std::enable_if_t<std::is_integral_v<Index>, int> = 0>
    array pick(int32_t &axis, Index index) const {
        return made_by(nd_index, get(), axis, static_cast<int64_t>(index));
    }

    array pick(int32_t &axis, slice range) const {
        const int64_t first = range.step > 0 ? INT64_MIN : INT64_MAX, last = range.step > 0 ? INT64_MAX : INT64_MIN;
        return made_by(nd_slice, get(), axis++, range.start.value_or(first), range.stop.value_or(last), range.step);
    }

    array &update(const char *symbol, const array &other) {
        nd_array *target = held();
        check(nd_operator(symbol, target, other.held(), &target));
        return *this;
    }
};

/// Every output of a typed op: `call("sum", {x}, {{"axis", 0}})`. Those of `outputs` that hold an array are written
/// into.
inline std::vector<array> call(const std::string &op, const std::vector<array> &inputs,
                               const std::vector<param> &params = {}, std::vector<array> outputs = {}) {
    const char *name = detail::c_string(op);
    const std::vector<nd_array *> given = array::handles(inputs);
    const std::vector<nd_param> named = param::given(params);
    if (outputs.empty()) {
        int32_t count = 0;
        check(nd_call_output_count(name, given.data(), detail::count(given), named.data(), detail::count(named),
                                   &count));
        if (count == 0) return {};
        outputs.resize(static_cast<size_t>(count));
    }
    std::vector<nd_array *> slots = array::handles(outputs);
    check(nd_call(name, given.data(), detail::count(given), named.data(), detail::count(named), slots.data(),
                  detail::count(slots), nullptr, 0));
    for (size_t index = 0; index < slots.size(); index++) {
        if (!outputs[index].get()) outputs[index] = array::adopt(slots[index]);
    }
    return outputs;
}

namespace detail {

template <size_t N>
std::array<array, N> results_of(const char *op, const std::vector<array> &inputs, const std::vector<param> &params) {
    const std::vector<array> outputs = call(op, inputs, params, std::vector<array>(N));
    std::array<array, N> results;
    for (size_t index = 0; index < N; index++) results[index] = outputs[index];
    return results;
}

} // namespace detail

/// An op of ND4J's catalogue, with its positional arguments and its meaning: `op("concat").ints({0})({x, y})`.
class op {
  public:
    explicit op(std::string name) : name_(std::move(name)) {}

    op &ints(dims values) { return ints_ = std::move(values), *this; }
    op &floats(std::vector<double> values) { return floats_ = std::move(values), *this; }
    op &bools(std::vector<bool> values) { return bools_ = std::move(values), *this; }
    op &dtypes(std::vector<nd_dtype> values) { return dtypes_ = std::move(values), *this; }

    /// The first output.
    array operator()(const std::vector<array> &inputs) const { return run(inputs, {array()})[0]; }

    /// Every output. Those of `outputs` that hold an array are written into.
    std::vector<array> run(const std::vector<array> &inputs, std::vector<array> outputs = {}) const {
        const auto flags = std::make_unique<bool[]>(bools_.size());
        for (size_t index = 0; index < bools_.size(); index++) flags[index] = bools_[index];
        const nd_args args{ints_.data(), detail::count(ints_),  floats_.data(), detail::count(floats_),
                           flags.get(),  detail::count(bools_), dtypes_.data(), detail::count(dtypes_)};
        const std::vector<nd_array *> given = array::handles(inputs);
        if (outputs.empty()) {
            int32_t count = 0;
            check(nd_output_count(detail::c_string(name_), given.data(), detail::count(given), &args, &count));
            outputs.resize(count > 0 ? static_cast<size_t>(count) : 1);
        }
        std::vector<nd_array *> slots = array::handles(outputs);
        check(nd_exec(detail::c_string(name_), given.data(), detail::count(given), &args, slots.data(),
                      detail::count(slots)));
        for (size_t index = 0; index < slots.size(); index++) {
            if (!outputs[index].get()) outputs[index] = array::adopt(slots[index]);
        }
        return outputs;
    }

  private:
    std::string name_;
    dims ints_;
    std::vector<double> floats_;
    std::vector<bool> bools_;
    std::vector<nd_dtype> dtypes_;
};

/// The one array in a .npy, a .npz or an ND4J stream.
inline array load(const std::filesystem::path &path) {
    return array::made_by(nd_load, detail::c_string(detail::utf8(path)));
}

/// Every array of a .npz, by name. Any other file gives one array, named after it.
inline std::map<std::string, array> load_npz(const std::filesystem::path &path) {
    nd_archive *opened = nullptr;
    check(nd_archive_open(detail::c_string(detail::utf8(path)), &opened));
    const std::unique_ptr<nd_archive, void (*)(nd_archive *)> archive(opened, nd_archive_close);
    int64_t count = 0;
    check(nd_archive_count(opened, &count));
    std::map<std::string, array> arrays;
    for (int64_t index = 0; index < count; index++) {
        const char *name = nullptr;
        check(nd_archive_name(opened, index, &name));
        arrays[name] = array::made_by(nd_archive_load_at, opened, index);
    }
    return arrays;
}

/// Saves a .npy file at exactly `path`, which is replaced atomically.
inline void save(const std::filesystem::path &path, const array &x) {
    check(nd_save(detail::c_string(detail::utf8(path)), x.get()));
}

namespace detail {

/// Named arrays as the C API takes them.
struct named {
    std::vector<const char *> names;
    std::vector<const nd_array *> handles;

    explicit named(const std::map<std::string, array> &arrays) {
        for (const auto &[name, member] : arrays) {
            names.push_back(c_string(name));
            handles.push_back(member.get());
        }
    }
};

} // namespace detail

/// Saves a .npz archive at exactly `path`, which is replaced atomically.
inline void save_npz(const std::filesystem::path &path, const std::map<std::string, array> &arrays,
                     bool compress = false) {
    const detail::named members(arrays);
    check(nd_save_npz(detail::c_string(detail::utf8(path)), detail::count(arrays), members.names.data(),
                      members.handles.data(), compress));
}

/// An ONNX model, a SameDiff graph or a DL4J network that is ready to run. Copies share it, and any number of threads
/// may run it at once.
class model {
  public:
    /// `outputs` names the values or layers to give, in the place of the model's own outputs.
    explicit model(const std::filesystem::path &path, const std::vector<std::string> &outputs = {}) {
        std::vector<const char *> names;
        for (const std::string &name : outputs) names.push_back(detail::c_string(name));
        nd_model *loaded = nullptr;
        check(nd_model_load_outputs(detail::c_string(detail::utf8(path)), detail::count(names), names.data(), &loaded));
        handle_.reset(loaded, nd_model_free);
        int64_t counts[2] = {};
        check(nd_model_counts(loaded, &counts[0], &counts[1]));
        for (int64_t k = 0; k < counts[0]; k++) check(nd_model_input(loaded, k, &inputs_.emplace_back()));
        for (int64_t k = 0; k < counts[1]; k++) check(nd_model_output(loaded, k, &outputs_.emplace_back()));
    }

    /// The handle, for the C API.
    nd_model *get() const noexcept { return handle_.get(); }
    const std::vector<nd_port> &inputs() const noexcept { return inputs_; }
    const std::vector<nd_port> &outputs() const noexcept { return outputs_; }

    /// Every output, by name.
    std::map<std::string, array> run(const std::map<std::string, array> &inputs) const {
        const detail::named given(inputs);
        std::vector<nd_array *> made(outputs_.size());
        check(nd_model_run(get(), detail::count(inputs), given.names.data(), given.handles.data(), detail::count(made),
                           made.data()));
        std::map<std::string, array> results;
        for (size_t k = 0; k < made.size(); k++) results[outputs_[k].name] = array::adopt(made[k]);
        return results;
    }

    /// The first output, for the first input.
    array operator()(const array &input) const {
        if (inputs_.empty()) throw error(ND_ERROR_ARGUMENT, "the model has no input");
        return run({{inputs_[0].name, input}}).at(outputs_[0].name);
    }

    /// One of the `ND_REPORT_` texts about a run with these inputs.
    std::string report(const std::map<std::string, array> &inputs, int32_t kind = ND_REPORT_TIMES) const {
        const detail::named given(inputs);
        const array held = array::made_by(nd_model_report, get(), detail::count(inputs), given.names.data(),
                                          given.handles.data(), kind);
        const char *text = nullptr;
        int64_t length = 0;
        check(nd_string_at(held.get(), 0, &text, &length));
        return {text, static_cast<size_t>(length)};
    }

  private:
    std::shared_ptr<nd_model> handle_;
    std::vector<nd_port> inputs_, outputs_;
};

} // namespace nd

#include "nativeops_functions.hpp"

#endif
