// Runs the model.onnx of each folder on its inputs.npz, and saves outputs.npz there under the outputs' numbers.
#include <nativeops.hpp>

int main(int argc, char **argv) {
    for (int k = 1; k < argc; k++) {
        const std::filesystem::path folder = argv[k];
        const nd::model model(folder / "model.onnx");
        auto outputs = model.run(nd::load_npz(folder / "inputs.npz"));
        std::map<std::string, nd::array> numbered;
        for (const nd_port &port : model.outputs()) numbered.emplace(std::to_string(numbered.size()), outputs[port.name]);
        nd::save_npz(folder / "outputs.npz", numbered);
    }
}
