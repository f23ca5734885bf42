// nd::model and the C functions under it, on the file of tests/python/test_models.py.
#include <nativeops.hpp>

#include "check.h"

static void use(const char *path) {
    const nd::array x = nd::array::from<float>({1, 1, 1, 5}, {2, 2}), n = nd::array::from<int64_t>({3}, {1});
    const nd::model model(path);
    CHECK(model.inputs().size() == 2 && model.outputs()[0].name == std::string("y"));
    CHECK(model.inputs()[0].shape[0] == -1 && model.inputs()[0].axis_names[0] == std::string("batch"));
    CHECK(model.run({{"x", x}, {"n", n}}).at("y").to_vector<float>() == std::vector<float>({1, 0}));
    CHECK(model.report({{"x", x}, {"n", n}}).find("product+clamp") != std::string::npos);

    const char *names[] = {"x", "n"};
    const nd_array *inputs[] = {x.get(), n.get()};
    nd_array *outputs[] = {nullptr, nullptr};
    nd_port port;
    CHECK(nd_model_run(model.get(), 1, names, inputs, 2, outputs) == ND_ERROR_ARGUMENT && outputs[0] == nullptr);
    CHECK(nd_model_run(model.get(), 2, names, inputs, 3, outputs) == ND_ERROR_ARGUMENT && outputs[0] == nullptr);
    CHECK(nd_model_run(nullptr, 2, names, inputs, 2, outputs) == ND_ERROR_ARGUMENT);
    CHECK(nd_model_input(model.get(), 2, &port) == ND_ERROR_ARGUMENT);
    nd_model_free(nullptr);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    use(argv[1]);
    nd_counters counters;
    CHECK(nd_stats(&counters, sizeof counters) == ND_OK && counters.live_buffers == 0);
    return finish("model");
}
