// The rule and its constants are part of the file format: saved models must keep their results.
#include "prepare/umap_map.hpp"

#include <limits>

namespace evenly {
namespace {

constexpr int refinements = 4;

// In the layout a landmark drew its neighbours towards itself, so about this share of their mean
// position is its own. A new row has no such hold on its neighbours.
constexpr float own_share = 0.3F;

bool is_landmark(const Neighbors &neighbors) {
    return neighbors.squared_distance[0] <= 1e-4F * neighbors.squared_distance[1];
}

void insert(Neighbors &neighbors, int32_t index, float squared) {
    int64_t slot = std::min(neighbors.count, Neighbors::most - 1);
    for (; slot > 0 && neighbors.squared_distance[slot - 1] > squared; --slot) {
        neighbors.index[slot] = neighbors.index[slot - 1];
        neighbors.squared_distance[slot] = neighbors.squared_distance[slot - 1];
    }
    neighbors.index[slot] = index;
    neighbors.squared_distance[slot] = squared;
    neighbors.count = std::min(neighbors.count + 1, Neighbors::most);
}

// Landmarks, each with a share.
struct Blend {
    Span<const int32_t> index;
    float share[Neighbors::most] = {};

    float mean(Dense<const float> table, int64_t column) const {
        float sum = 0;
        float total = 0;
        for (int64_t i = 0; i < index.size; ++i) {
            sum += share[i] * table[index[i]][column];
            total += share[i];
        }
        return sum / total;
    }
};

// A row that is itself a landmark leaves that one out, and so sees what a new row would see.
// Shares fall to nothing at the last neighbour, so the image does not jump when that one changes.
Blend blend_of(const Neighbors &neighbors) {
    const float *squared = neighbors.squared_distance;
    const int64_t first = is_landmark(neighbors) ? 1 : 0;
    const int64_t count = std::min(neighbors.count - first, Neighbors::most - 1);
    const float edge = squared[first + count - 1];
    const float range = edge - squared[first];
    Blend blend{{neighbors.index + first, count}};
    for (int64_t i = 0; i < count; ++i) {
        const float nearness = range > 0 ? (edge - squared[first + i]) / range : 1;
        blend.share[i] = nearness * nearness;
    }
    return blend;
}

} // namespace

bool UmapMap::read(Reader &reader, int64_t columns, int64_t dimensions, UmapMap &map) {
    const int64_t features = reader.value<int32_t>();
    const int64_t count = reader.value<int32_t>();
    if (features < dimensions || features > most_features(columns, dimensions) || count < 2 ||
        count > most_landmarks)
        return false;
    map.residual_scale = reader.value<float>();
    map.projection = PcaMap::read(reader, columns, features);
    map.norms = reader.array<float>(count);
    map.landmarks = {reader.array<float>(count * features), count, features};
    map.positions = {reader.array<float>(count * dimensions), count, dimensions};
    return true;
}

void UmapMap::write(Writer &writer) const {
    writer.value(static_cast<int32_t>(landmarks.columns));
    writer.value(static_cast<int32_t>(landmarks.rows));
    writer.value(residual_scale);
    writer.array(projection.offsets);
    writer.array(projection.directions.values);
    writer.array(norms);
    writer.array(landmarks.values);
    writer.array(positions.values);
}

bool UmapMap::valid() const {
    return std::abs(residual_scale) <= largest_residual_scale && projection.valid() &&
           all_within(norms, 1e36F) && all_within(landmarks.values, largest_feature) &&
           all_within(positions.values, 1e6F);
}

void UmapMap::project(DotsKernel dots, Dense<const float> rows, Dense<float> features) const {
    projection.apply(dots, rows, features);
    for (float &value : features.values)
        value = std::clamp(value, -largest_feature, largest_feature);
}

// |x|^2 - 2 x.y + |y|^2 is quick, but cancels where clusters lie far apart. Less its rounding
// error, it only rules landmarks out; the rest are measured directly.
Neighbors UmapMap::nearest(Span<const float> point, Span<float> products) const {
    const float sure =
        1 - 2 * static_cast<float>(point.size + 4) * std::numeric_limits<float>::epsilon();
    const float norm = dot(point, point);
    const Span<float> at_least = products;
    for (int64_t i = 0; i < products.size; ++i)
        at_least[i] = sure * (norm + norms[i]) - 2 * products[i];

    Neighbors neighbors;
    float farthest = std::numeric_limits<float>::infinity();
    for (int32_t i = 0; i < at_least.size; ++i) {
        if (at_least[i] >= farthest) continue;
        const float squared = squared_distance(point, landmarks[i]);
        if (squared >= farthest) continue;
        insert(neighbors, i, squared);
        if (neighbors.count == Neighbors::most)
            farthest = neighbors.squared_distance[Neighbors::most - 1];
    }
    return neighbors;
}

// Reweighted means descend the layout's attraction, the sum of share * log(1 + distance^2), which
// draws a row between two clusters into one of them. What the neighbours leave unexplained is then
// added, so that distinct rows stay distinct and a row far from all landmarks lands far away.
// Every feature adds its part: the leading ones alone vary more in fitted rows than in new ones.
void UmapMap::place(Span<const float> point, const Neighbors &neighbors, Span<float> out) const {
    const Blend near = blend_of(neighbors);
    Blend pull = near;
    for (int round = 0;; ++round) {
        for (int64_t k = 0; k < out.size; ++k) out[k] = pull.mean(positions, k);
        if (round == refinements) break;
        for (int64_t i = 0; i < near.index.size; ++i)
            pull.share[i] = near.share[i] / (1 + squared_distance(out, positions[near.index[i]]));
    }
    if (is_landmark(neighbors))
        for (int64_t k = 0; k < out.size; ++k)
            out[k] = (out[k] - own_share * positions[neighbors.index[0]][k]) / (1 - own_share);
    for (int64_t j = 0, k = 0; j < point.size; ++j, k = k + 1 < out.size ? k + 1 : 0)
        out[k] += residual_scale * (point[j] - near.mean(landmarks, j));
}

void UmapMap::apply(DotsKernel dots, Dense<const float> rows, Span<float> scratch,
                    Dense<float> out) const {
    for (int64_t first = 0; first < rows.rows; first += block_rows) {
        const int64_t count = std::min(block_rows, rows.rows - first);
        const Dense<float> features(scratch, count, landmarks.columns);
        project(dots, rows.slice(first, count), features);
        search(
            dots, features, scratch.slice(features.values.size, count * landmarks.rows),
            [&](int64_t i, const Neighbors &found) { place(features[i], found, out[first + i]); });
    }
}

} // namespace evenly
