#include <nativeops.hpp>

int main() { nd::save("y.npy", (nd::load_npz("x.npy").at("x") * 2).reduce("sum", {1})); }
