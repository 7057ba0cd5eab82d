#include "learn/umap_layout.hpp"

namespace evenly {
namespace {

// Points at distance d are alike by 1 / (1 + a d^2b). These are UMAP's for a least distance of 0.1.
constexpr float a = 1.577F;
constexpr float b = 0.895F;
constexpr int repulsions = 5; // for each attraction
constexpr float start_width = 10;

using Quad = UmapLayout::Quad;

float squared_gap(Span<Quad> x, Span<Quad> y) {
    Quad sum = {};
    for (int64_t k = 0; k < x.size; ++k) sum += (x[k] - y[k]) * (x[k] - y[k]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

Quad clipped(Quad gradient) {
    constexpr Quad most = {4, 4, 4, 4};
    gradient = gradient < most ? gradient : most;
    return gradient > -most ? gradient : -most;
}

// The `scale` at which exp(-gap / scale) sums to `target` over ascending gaps, by bisecting its
// log.
float bandwidth(Span<const float> gaps, float target) {
    float high = 4 * gaps[gaps.size - 1];
    if (high == 0) return 1;
    float ratio = 1e-4F; // of the bracket's ends
    for (int round = 0; round < 14; ++round) {
        ratio = std::sqrt(ratio);
        float sum = 0;
        for (const float gap : gaps) sum += std::exp(-gap / (high * ratio));
        if (sum > target) high *= ratio;
    }
    return high;
}

} // namespace

UmapLayout::UmapLayout(Arena &arena, int64_t points, int64_t dimensions) {
    edges_ = {arena.take<Edge>(points * degree), points, degree};
    const int64_t quads = divide_up(dimensions, 4);
    positions_ = {arena.take_aligned<Quad>(points * quads), points, quads};
}

void UmapLayout::set_neighbors(int64_t point, const Neighbors &neighbors) {
    const Span<Edge> edges = edges_[point];
    std::fill(edges.begin(), edges.end(), Edge{0, 0});
    float distances[degree] = {};
    Span<float> gaps(distances, 0);
    for (int64_t i = 0; i < neighbors.count && gaps.size < degree; ++i) {
        if (neighbors.index[i] == point) continue;
        edges[gaps.size].to = neighbors.index[i];
        distances[gaps.size++] = std::sqrt(neighbors.squared_distance[i]);
    }
    const float nearest = distances[0];
    for (float &gap : gaps) gap -= nearest;
    const float scale = bandwidth(gaps, std::log2(static_cast<float>(gaps.size + 1)));
    for (int64_t i = 0; i < gaps.size; ++i) edges[i].strength = std::exp(-gaps[i] / scale);
}

// The fuzzy union: a pair that lists each other keeps one edge, of strength s + t - s t.
void UmapLayout::join_edges() {
    for (int64_t point = 0; point < edges_.rows; ++point) {
        for (Edge &edge : edges_[point]) {
            if (edge.strength == 0) continue;
            for (Edge &back : edges_[edge.to]) {
                if (back.to != point) continue;
                edge.strength += back.strength - edge.strength * back.strength;
                back.strength = 0;
            }
        }
    }
}

void UmapLayout::start(Dense<const float> features, int64_t dimensions, Random random) {
    random_ = random;
    edges_ = edges_.slice(0, features.rows);
    positions_ = {positions_.values, features.rows, divide_up(dimensions, 4)};
    std::fill(positions_.values.begin(), positions_.values.end(), Quad{});
    join_edges();

    float largest = 0;
    for (const float value : features.values) largest = std::max(largest, std::abs(value));
    // The jitter parts points that the leading features do not.
    const Random jitter = random_.stream(epochs);
    for (int64_t i = 0; i < features.rows; ++i)
        for (int64_t k = 0; k < dimensions; ++k)
            positions_[i][k / 4][k % 4] =
                start_width * (features[i][k] / largest) +
                static_cast<float>(1e-3 * jitter.uniform(i * dimensions + k));
}

void UmapLayout::pull(int64_t point, int64_t other, float rate, Random random) {
    const Span<Quad> here = positions_[point];
    const Span<Quad> there = positions_[other];
    if (const float squared = squared_gap(here, there); squared > 1e-20F) {
        const float power = std::pow(squared, b);
        const float slope = -2 * a * b * power / (squared * (1 + a * power));
        for (int64_t k = 0; k < here.size; ++k) {
            const Quad move = rate * clipped(slope * (here[k] - there[k]));
            here[k] += move;
            there[k] -= move;
        }
    }

    // All pushes are measured before any is made, so that the processor can overlap them.
    Span<Quad> strangers[repulsions];
    float slopes[repulsions];
    for (int i = 0; i < repulsions; ++i) {
        const auto stranger = static_cast<int64_t>((random.bits(i) >> 32) * positions_.rows >> 32);
        strangers[i] = positions_[stranger];
        const float squared = squared_gap(here, strangers[i]);
        slopes[i] =
            stranger == point ? 0 : 2 * b / ((0.001F + squared) * (1 + a * std::pow(squared, b)));
    }
    for (int i = 0; i < repulsions; ++i)
        for (int64_t k = 0; k < here.size; ++k)
            here[k] += rate * clipped(slopes[i] * (here[k] - strangers[i][k]));
}

// An edge of strength s is used in a share s of the epochs, evenly spaced, from both of its ends.
void UmapLayout::run_epoch(int64_t epoch) {
    const auto done = static_cast<float>(epoch);
    const float rate = 1 - done / epochs;
    const Random random = random_.stream(epoch);
    uint64_t draw = 0;
    for (int64_t point = 0; point < edges_.rows; ++point) {
        for (const Edge &edge : edges_[point]) {
            if (static_cast<int>(edge.strength * (done + 1)) ==
                static_cast<int>(edge.strength * done))
                continue;
            pull(point, edge.to, rate, random.stream(draw++));
            pull(edge.to, point, rate, random.stream(draw++));
        }
    }
}

void UmapLayout::copy_to(Dense<float> positions) const {
    for (int64_t i = 0; i < positions.rows; ++i)
        for (int64_t k = 0; k < positions.columns; ++k)
            positions[i][k] = positions_[i][k / 4][k % 4];
}

} // namespace evenly
