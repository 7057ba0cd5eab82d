#include "model/level_network.hpp"

#include <cmath>

namespace evenly {
namespace {

// So much of a token's chance is its plain share. A pairing that no fitted row had is then rare,
// but not so rare that it passes for junk.
constexpr double plain_share = 1e-3;

} // namespace

void LevelNetwork::find_chances(int32_t first_token, const float *units,
                                Span<float> chances) const {
    dots(units, 1, weights + output_place(first_token), chances.size, hidden, chances.data);
    const float *biases = weights + bias_place(first_token);
    for (int64_t k = 0; k < chances.size; ++k) chances[k] += biases[k];
    const float largest = *std::max_element(chances.begin(), chances.end());
    float total = 0;
    for (float &chance : chances) total += chance = std::exp(std::max(chance - largest, -40.0F));
    for (float &chance : chances) chance /= total;
}

double LevelNetwork::log_chance(int32_t label, Span<const int32_t> tokens) const {
    double sum = 0;
    run(label, tokens,
        [&](const Vocabulary::Facet &facet, int32_t token, Span<const float>, Span<float> chances) {
            if (token >= 0)
                sum += std::log((1 - plain_share) * chances[token - facet.first_token] +
                                plain_share * vocabulary.token_shares[token]);
        });
    return sum;
}

void write_conditions(int32_t classes, int32_t label, Span<const int32_t> tokens,
                      Span<int32_t> out) {
    if (classes > 0) out[0] = label;
    for (int64_t k = 0; k < tokens.size; ++k)
        out[out.size - tokens.size + k] = classes + plain_token(tokens[k]);
}

} // namespace evenly
