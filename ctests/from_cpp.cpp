// The header as C++: it compiles beside the standard library, and its functions link with C names.
#include <nativeops.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "check.h"

int main() {
    std::vector<double> values{3, 1, 2};
    const int64_t length = 3;
    nd_array *handle = nullptr;
    CHECK(nd_wrap(values.data(), ND_FLOAT64, 1, &length, nullptr, nullptr, nullptr, &handle) == ND_OK);
    const std::unique_ptr<nd_array, decltype(&nd_free)> array(handle, nd_free);

    OpaqueDataBuffer *buffer = nullptr;
    const int64_t *shape = nullptr;
    CHECK(nd_as_buffer(array.get(), &buffer, &shape) == ND_OK);
    sort(nullptr, dbPrimaryBuffer(buffer), shape, nullptr, nullptr, false);
    CHECK(lastErrorCode() == 0 && std::is_sorted(values.begin(), values.end()));
    return finish("from_cpp");
}
