// The layout of UMAP (McInnes, Healy and Melville, 2018): stochastic descent that draws neighbours
// together and pushes random pairs apart.
#pragma once

#include "base/arena.hpp"
#include "base/random.hpp"
#include "prepare/umap_map.hpp"

namespace evenly {

class UmapLayout {
  public:
    static constexpr int64_t epochs = 200;
    // Four coordinates, moved by one instruction. Those past the last dimension stay 0.
    using Quad [[gnu::vector_size(16)]] = float;

    UmapLayout(Arena &arena, int64_t points, int64_t dimensions);

    // First, for every point. Threads may do different points at once.
    void set_neighbors(int64_t point, const Neighbors &neighbors);
    // Then once. The layout starts from the leading features.
    void start(Dense<const float> features, int64_t dimensions, Random random);
    // Then for each epoch in turn.
    void run_epoch(int64_t epoch);

    void copy_to(Dense<float> positions) const;

  private:
    static constexpr int64_t degree = 14; // UMAP's 15 neighbours count the point itself

    struct Edge {
        int32_t to;
        float strength; // from 0 to 1; with 0, `to` means nothing
    };

    void join_edges();
    void pull(int64_t point, int64_t other, float rate, Random random);

    Dense<Edge> edges_;
    Dense<Quad> positions_;
    Random random_;
};

} // namespace evenly
