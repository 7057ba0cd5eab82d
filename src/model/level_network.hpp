// The chance of a row's tokens: each facet's given the class and the facets before it, by one
// hidden layer that they all share (Larochelle and Murray, "The Neural Autoregressive Distribution
// Estimator", 2011).
#pragma once

#include <algorithm>

#include "kernels/dots.hpp"
#include "prepare/vocabulary.hpp"

namespace evenly {

// The weights are, for each class and then for each token, what it adds to the hidden units; for
// each token, its weights on those; and each token's bias.
struct LevelNetwork {
    static constexpr int64_t hidden = 32;

    const Vocabulary &vocabulary;
    int64_t classes; // 0 without labels
    DotsKernel dots;
    const float *weights;

    int64_t class_place(int32_t label) const { return label * hidden; }
    int64_t input_place(int32_t token) const {
        return (std::max<int64_t>(classes, 1) + token) * hidden;
    }
    int64_t output_place(int32_t token) const {
        return input_place(vocabulary.token_count()) + token * hidden;
    }
    int64_t bias_place(int32_t token) const {
        return output_place(vocabulary.token_count()) + token;
    }
    int64_t weight_count() const {
        return vocabulary.conditions > 0 ? bias_place(vocabulary.token_count()) : 0;
    }

    double log_chance(int32_t label, Span<const int32_t> tokens) const;

    // Calls `visit(facet, token, units, chances)` for each facet that has tokens, with the hidden
    // units after their ReLU, and the chance of each of the facet's tokens.
    template <class Visit> void run(int32_t label, Span<const int32_t> tokens, Visit visit) const {
        float sums[hidden], units[hidden], chances[Vocabulary::most_facet_tokens];
        std::copy_n(weights + class_place(label), hidden, sums);
        for (int64_t i = 0, next = 0; next < tokens.size; ++i) {
            const Vocabulary::Facet facet = vocabulary[i];
            if (!facet.has_tokens()) continue;
            for (int64_t j = 0; j < hidden; ++j) units[j] = std::max(sums[j], 0.0F);
            const Span<float> own(chances, facet.end_token - facet.first_token);
            find_chances(facet.first_token, units, own);
            visit(facet, tokens[next], Span<const float>(units, hidden), own);
            const float *added = weights + input_place(plain_token(tokens[next++]));
            for (int64_t j = 0; j < hidden; ++j) sums[j] += added[j];
        }
    }

  private:
    void find_chances(int32_t first_token, const float *units, Span<float> chances) const;
};

// What a flow is conditioned on: the label if there are classes, and then the tokens, which are
// numbered on from the classes.
void write_conditions(int32_t classes, int32_t label, Span<const int32_t> tokens,
                      Span<int32_t> out);

} // namespace evenly
