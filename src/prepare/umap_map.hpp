// A fitted UMAP: a sample of the rows, called landmarks, each with its place in the layout. Every
// row, fitted or new, is placed among its nearest landmarks by one rule.
#pragma once

#include "prepare/pca_map.hpp"

namespace evenly {

// The landmarks nearest to a point, nearest first; of equally near ones, the first stored.
struct Neighbors {
    static constexpr int64_t most = 17;
    int64_t count = 0;
    int32_t index[most] = {};
    float squared_distance[most] = {};
};

struct UmapMap {
    static constexpr int64_t most_landmarks = 8192;
    static constexpr int64_t block_rows = 24; // searched at once, to share each landmark's loads
    static constexpr float largest_feature = 1e15F;
    static constexpr float largest_residual_scale = 1e20F;

    float residual_scale = 0;
    PcaMap projection;            // from a row to its features, in which distances are measured
    Span<const float> norms;      // of the landmarks, squared
    Dense<const float> landmarks; // [landmarks][features]
    Dense<const float> positions; // [landmarks][dimensions]

    static int64_t most_features(int64_t columns, int64_t dimensions) {
        return std::min(columns, std::max<int64_t>(dimensions, 64));
    }
    static int64_t scratch_floats(int64_t columns, int64_t dimensions, int64_t count) {
        return std::min(count, block_rows) * (most_features(columns, dimensions) + most_landmarks);
    }

    // False if a stored size is out of range. The reader knows whether the bytes sufficed.
    static bool read(Reader &reader, int64_t columns, int64_t dimensions, UmapMap &map);
    void write(Writer &writer) const;
    bool valid() const;

    void apply(DotsKernel dots, Dense<const float> rows, Span<float> scratch,
               Dense<float> out) const;

    // The stages of apply(), which fitting uses too.
    void project(DotsKernel dots, Dense<const float> rows, Dense<float> features) const;
    // Calls `found(i, neighbors)` for each row of `features`. `scratch` holds a float for each
    // landmark and each of up to `block_rows` rows.
    template <class Found>
    void search(DotsKernel dots, Dense<const float> features, Span<float> scratch,
                const Found &found) const {
        for (int64_t first = 0; first < features.rows; first += block_rows) {
            const Dense<float> products(scratch, std::min(block_rows, features.rows - first),
                                        landmarks.rows);
            dots(features[first].data, products.rows, landmarks.values.data, landmarks.rows,
                 landmarks.columns, products.values.data);
            for (int64_t i = 0; i < products.rows; ++i)
                found(first + i, nearest(features[first + i], products[i]));
        }
    }

  private:
    Neighbors nearest(Span<const float> point, Span<float> products) const;
    void place(Span<const float> point, const Neighbors &neighbors, Span<float> out) const;
};

} // namespace evenly
