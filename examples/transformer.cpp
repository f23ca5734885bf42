// One block of a transformer's decoder, with the norms in front:
//
//     h = x + Attention(LayerNorm(x))
//     y = h + GELU(LayerNorm(h) W1 + b1) W2 + b2
//
// `transformer block.npz y.npy` reads x [length, width] and the weights from the archive, and saves y.
#include <cmath>
#include <iostream>
#include <nativeops.hpp>

using nd::array;
using nd::matmul;
using weights = std::map<std::string, array>;

constexpr int64_t heads = 4;

// softmax(Q Kᵀ / √d) V for each head, where a position sees only itself and those before it.
static array attention(const array &x, const weights &w) {
    const int64_t length = x.shape().at(0), d = x.shape().at(1) / heads;
    const auto by_head = [&](const array &rows) { return rows.reshape({length, heads, d}).transpose({1, 0, 2}); };
    const array q = by_head(matmul(x, w.at("wq")));
    const array k = by_head(matmul(x, w.at("wk")));
    const array v = by_head(matmul(x, w.at("wv")));

    const array seen = nd::tril(array::full({length, length}, true, ND_BOOL));
    const array scores = matmul(q, k.transpose({0, 2, 1})) / std::sqrt(static_cast<double>(d));
    const array mixed = matmul(nd::softmax(nd::where(seen, scores, -INFINITY)), v);
    return matmul(mixed.transpose({1, 0, 2}).reshape({length, -1}), w.at("wo"));
}

static array block(const array &x, const weights &w) {
    const array h = x + attention(nd::layer_norm(x, w.at("gain1"), w.at("bias1"), 1e-5), w);
    const array normed = nd::layer_norm(h, w.at("gain2"), w.at("bias2"), 1e-5);
    return h + matmul(nd::gelu(matmul(normed, w.at("w1")) + w.at("b1")), w.at("w2")) + w.at("b2");
}

int main(int argc, char **argv) {
    if (argc != 3) {
        std::cerr << "usage: transformer block.npz y.npy\n";
        return 2;
    }
    try {
        const weights w = nd::load_npz(argv[1]);
        nd::save(argv[2], block(w.at("x"), w));
    } catch (const nd::error &error) {
        std::cerr << error.what() << '\n';
        return 1;
    } catch (const std::out_of_range &) {
        std::cerr << argv[1] << " needs a matrix x, and wq, wk, wv, wo, w1, w2, b1, b2, "
                  << "gain1, gain2, bias1 and bias2\n";
        return 1;
    }
}
