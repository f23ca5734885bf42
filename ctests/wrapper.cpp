// nativeops.hpp: lifetimes, operators, slicing, elements, printing, files and exceptions.
#include <nativeops.hpp>

#include <random>
#include <sstream>

#include "check.h"

using nd::all;
using nd::array;
using nd::slice;

template <class T> static bool holds(const array &x, const std::vector<T> &values) {
    return x.dtype() == nd::dtype_of<T>() && x.to_vector<T>() == values;
}

template <class Work> static bool throws(nd_status status, const std::string &cause, Work work) {
    try {
        work();
    } catch (const nd::error &error) {
        return error.status() == status && std::string(error.what()).find(cause) != std::string::npos;
    }
    return false;
}

static array matrix() { return array::from<float>({1, 2, 3, 4, 5, 6}, {2, 3}); }

static void operators() {
    const array x = matrix(), counts = array::from({7, -7});
    CHECK(holds<float>(2.0 * x - x[0] / 2, {1.5, 3, 4.5, 7.5, 9, 10.5}));
    CHECK(holds<float>(-nd::pow(x[0], 2), {-1, -4, -9}));
    CHECK(holds<float>(nd::matmul(x, x.transpose()), {14, 32, 32, 77}));
    CHECK(holds<bool>((x > 1) & ~(x >= 5), {false, true, true, true, false, false}));
    CHECK(holds<double>(counts / 2, {3.5, -3.5}) && holds<int>(counts % 4, {3, 1}));
    CHECK(holds<int>(counts << 1, {14, -14}));
    CHECK(holds<std::complex<float>>(x(0, 1) * std::complex<float>(0, 1), {{0, 2}}));
    array y = x.copy();
    y += x;
    y(all, 0) *= 10;
    CHECK(holds<float>(y, {20, 4, 6, 80, 10, 12}) && x.at<float>(0, 0) == 1);
}

static void slices() {
    array x = matrix();
    CHECK(holds<float>(x(-1, slice({}, {}, -2)), {6, 4}) && holds<float>(x(all, 1), {2, 5}));
    CHECK(x(slice(1), slice(0, 2)).shape() == nd::dims({1, 2}) && x[1][2].rank() == 0);
    CHECK(x.transpose().strides() == nd::dims({1, 3}) && x.broadcast({4, 2, 3}).size() == 24);
    x(0, slice(1)) = 0;
    x[1] = x[0];
    CHECK(holds<float>(x, {1, 0, 0, 1, 0, 0}));
    array name = x[0];
    name = 9;
    CHECK(name.item<int>() == 9 && x.at<float>(0, 0) == 1);
}

static void elements() {
    std::vector<int64_t> memory{1, 2, 3, 4};
    const array columns = array::wrap(memory.data(), {2, 2}, {1, 2});
    columns.at<int64_t>(0, -1) = INT64_MAX;
    CHECK(memory[2] == INT64_MAX && columns.data<int64_t>() == memory.data() && columns(1, 1).item<double>() == 4);
    CHECK(holds<bool>(array::from({true, false}), {true, false}));
    CHECK(holds<uint16_t>(array::full({2}, 3, ND_UINT16), {3, 3}));
    const std::vector<std::string> words{"één", std::string("a\0b", 3)};
    CHECK(array::from(words).to_vector<std::string>() == words && array::from({"a", "b"}).dtype() == ND_STRING);
    std::ostringstream text;
    text << matrix() << '!';
    CHECK(text.str() == "[[1. 2. 3.]\n [4. 5. 6.]]!");
}

static void ops() {
    const array x = matrix(), target = array::zeros({4, 3}, ND_INT8);
    CHECK(holds<float>((x * x).apply("sqrt").reduce("sum", {1}), {6, 15}) && x.reduce("argmax").item<int>() == 5);
    CHECK(nd::op("concat").ints({1})({x, x}).shape() == nd::dims({2, 6}));
    const std::vector<array> top = nd::op("top_k").ints({1}).bools({true}).run({x});
    CHECK(top.size() == 2 && holds<float>(top[0], {3, 6}) && top[1].to_vector<int>() == std::vector<int>({2, 2}));
    nd::op("concat").ints({0}).run({x, -x}, {target});
    CHECK(target.at<int8_t>(3, 2) == -6);
}

static void functions() {
    const array x = matrix();
    CHECK(holds<float>(x.sum(0), {5, 7, 9}) && holds<float>(x.sum({0, 1}), {21}) && x.mean().item<double>() == 3.5);
    CHECK(x.var(1, true, 1).shape() == nd::dims({2, 1}) && holds<int64_t>((x > 2).sum(), {4}));
    CHECK(holds<float>(nd::maximum(2.5, x[0]), {2.5, 2.5, 3}) && holds<float>(nd::clip(x[0], {}, 2), {1, 2, 2}));
    CHECK((x * array::from({2.0}, {})).dtype() == ND_FLOAT64 && holds<int64_t>(nd::arange(1, 6, 2), {1, 3, 5}));
    CHECK(nd::gelu(x).at<float>(0, 0) != nd::gelu(x, nd::gelu_form::tanh).at<float>(0, 0));
    CHECK(nd::concat({x, x}, 1).shape() == nd::dims({2, 6}) && nd::nonzero(x).size() == 2);
    const auto [values, places] = nd::topk(x, 1);
    CHECK(holds<float>(values, {3, 6}) && holds<int64_t>(places, {2, 2}));
    nd::conv2d_options options;
    options.strides = {1, 2};
    CHECK(holds<float>(nd::conv2d(x.reshape({1, 1, 2, 3}), array::full({1, 1, 2, 1}, 1), options), {5, 9}));
    CHECK(holds<float>(nd::call("moments", {x}, {{"axis", 0}})[1], {2.25, 2.25, 2.25}));
    CHECK(throws(ND_ERROR_ARGUMENT, "it takes axis", [&] { nd::call("softmax", {x}, {{"dim", 0}}); }));
    CHECK(throws(ND_ERROR_ARGUMENT, "300 is out of range", [&] { x.astype(ND_UINT8)[0] = 300; }));
}

static void files() {
    const auto path = std::filesystem::temp_directory_path() / ("wrapper-" + std::to_string(std::random_device()()));
    nd::save_npz(path, {{"a/\"b\"", matrix()}, {"n", 3}}, true);
    const auto arrays = nd::load_npz(path);
    CHECK(arrays.size() == 2 && arrays.at("n").item<int>() == 3 && arrays.at("a/\"b\"").at<float>(1, 2) == 6);
    nd::save(path, matrix()[1]);
    CHECK(holds<float>(nd::load(path), {4, 5, 6}));
    std::filesystem::remove(path);
    CHECK(throws(ND_ERROR_IO, "wrapper-", [&] { nd::load(path); }));
}

static void errors() {
    array x = matrix(), none;
    CHECK(throws(ND_ERROR_SHAPE, "[3, 2]", [&] { x += x.transpose(); }));
    CHECK(throws(ND_ERROR_SHAPE, "2 indices", [&] { x.at<float>(0); }));
    CHECK(throws(ND_ERROR_SHAPE, "6 elements", [&] { x.item<float>(); }));
    CHECK(throws(ND_ERROR_SHAPE, "[2, 2]", [&] { array::from({1, 2, 3}, {2, 2}); }));
    CHECK(throws(ND_ERROR_DTYPE, "float32, not float64", [&] { x.at<double>(0, 0); }));
    CHECK(throws(ND_ERROR_ARGUMENT, "index 3", [&] { x.at<float>(0, 3); }));
    CHECK(throws(ND_ERROR_ARGUMENT, "index -3", [&] { x[-3]; }));
    CHECK(throws(ND_ERROR_ARGUMENT, "no array", [&] { x - none; }));
    CHECK(throws(ND_ERROR_ARGUMENT, "NUL", [&] { x.apply(std::string("exp\0", 4)); }));
    CHECK(holds<float>(x, {1, 2, 3, 4, 5, 6}));
}

int main() {
    for (auto group : {operators, slices, elements, ops, functions, files, errors}) group();
    nd_counters counters;
    CHECK(nd_stats(&counters, sizeof counters) == ND_OK && counters.live_buffers == 0);
    return finish("wrapper");
}
