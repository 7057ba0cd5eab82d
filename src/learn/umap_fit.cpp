#include "learn/umap_fit.hpp"

namespace evenly {
namespace {

constexpr int64_t step_values = int64_t{1} << 20; // of the rows, read in one step
constexpr int64_t step_landmarks = 40 * UmapMap::block_rows;

// The length in the layout of a residual as long as the usual gap between landmarks.
constexpr float residual_length = 0.05F;

enum Stream : uint64_t { order_stream, layout_stream };

// A row that is no landmark is placed exactly as a new row is, so a third are left out, unless
// there are very few.
int64_t landmarks_of(int64_t rows) {
    return std::clamp(rows * 2 / 3, std::min<int64_t>(rows, 128), UmapMap::most_landmarks);
}

ReducerShape feature_shape(ReducerShape shape) {
    shape.dimensions = UmapMap::most_features(shape.columns, shape.dimensions);
    return shape;
}

double between(double from, double to, int64_t done, int64_t all) {
    return from + (to - from) * static_cast<double>(done) / static_cast<double>(all);
}

} // namespace

int64_t UmapFit::result_bytes(const ReducerShape &shape) {
    const int64_t features = feature_shape(shape).dimensions;
    const int64_t count = landmarks_of(shape.rows);
    UmapMap largest;
    largest.projection = {{nullptr, features}, {{}, features, shape.columns}};
    largest.norms = {nullptr, count};
    largest.landmarks = {{}, count, features};
    largest.positions = {{}, count, shape.dimensions};
    Writer counter;
    largest.write(counter);
    return counter.size();
}

UmapFit::UmapFit(Arena &arena, const ReducerShape &shape)
    : pca_(arena, feature_shape(shape)),
      layout_(arena, landmarks_of(shape.rows), shape.dimensions) {
    const int64_t features = feature_shape(shape).dimensions;
    const int64_t count = landmarks_of(shape.rows);
    const int64_t searched = UmapMap::block_rows * count;
    order_ = arena.take<int64_t>(shape.rows);
    seen_ = arena.take<uint64_t>(2 * count);
    values_ = arena.take<double>(shape.columns);
    row_ = arena.take<float>(shape.columns);
    landmarks_ = {arena.take_aligned<float>(count * features), count, features};
    norms_ = arena.take<float>(count);
    positions_ = arena.take<float>(count * shape.dimensions);
    nearest_ = arena.take<float>(count);
    products_ = {arena.take_aligned<float>(shape.threads * searched), shape.threads, searched};
    saved_ = arena.take<uint8_t>(result_bytes(shape), 8);
}

Status UmapFit::step(const ReducerInput &input, const Parallel &parallel, ReducerResult &result,
                     Error *error) {
    switch (stage_) {
    case Stage::features:
        return fit_features(input, result, error);
    case Stage::landmarks:
        add_landmarks(input, result);
        break;
    case Stage::neighbors:
        find_neighbors(input, parallel, result);
        break;
    case Stage::layout:
        lay_out(result);
        break;
    }
    return EVENLY_OK;
}

void UmapFit::begin(Stage stage) {
    stage_ = stage;
    next_ = 0;
}

Status UmapFit::fit_features(const ReducerInput &input, ReducerResult &result, Error *error) {
    ReducerInput for_features = input;
    for_features.dimensions = UmapMap::most_features(row_.size, input.dimensions);
    ReducerResult features;
    EVENLY_TRY(pca_.step(for_features, features, error));
    result.fraction = 0.15 * features.fraction;
    if (!features.done) return EVENLY_OK;
    if (features.dimensions == 0) {
        result = features;
        return EVENLY_OK;
    }

    Reader reader(features.bytes);
    map_.projection = PcaMap::read(reader, row_.size, features.dimensions);
    dimensions_ = std::min(input.dimensions, features.dimensions);
    landmarks_ = {landmarks_.values, landmarks_of(input.picked.size), features.dimensions};
    order_ = order_.first(input.picked.size);
    for (int64_t i = 0; i < order_.size; ++i) order_[i] = i;
    Random(input.seed).stream(order_stream).shuffle(order_);
    std::fill(seen_.begin(), seen_.end(), 0);
    begin(Stage::landmarks);
    return EVENLY_OK;
}

bool UmapFit::is_new(Span<const float> features) {
    std::copy(features.begin(), features.end(), values_.begin());
    const uint64_t hash = hash_row(values_.first(features.size)) | 1;
    auto slot = static_cast<int64_t>((hash >> 1) % seen_.size);
    for (; seen_[slot] != 0; slot = (slot + 1) % seen_.size)
        if (seen_[slot] == hash) return false;
    seen_[slot] = hash;
    return true;
}

// Copies would fill each other's neighbourhoods and hide the rows around them, so one is kept.
void UmapFit::add_landmarks(const ReducerInput &input, ReducerResult &result) {
    int64_t count = map_.landmarks.rows;
    const int64_t end = std::min(order_.size, next_ + step_values / row_.size);
    for (; next_ < end && count < landmarks_.rows; ++next_) {
        input.read(order_[next_], values_);
        std::copy(values_.begin(), values_.end(), row_.begin());
        map_.project(input.dots, {row_, 1, row_.size}, landmarks_.slice(count, 1));
        if (!is_new(landmarks_[count])) continue;
        norms_[count] = dot(landmarks_[count], landmarks_[count]);
        ++count;
    }
    map_.landmarks = landmarks_.slice(0, count);
    map_.norms = norms_.first(count);
    result.fraction = between(0.15, 0.2, count, landmarks_.rows);
    if (next_ < order_.size && count < landmarks_.rows) return;
    if (count < 2)
        result = {true, 1, 0, {}}; // float32 cannot tell the rows apart
    else
        begin(Stage::neighbors);
}

void UmapFit::find_neighbors(const ReducerInput &input, const Parallel &parallel,
                             ReducerResult &result) {
    const int64_t count = std::min(step_landmarks, map_.landmarks.rows - next_);
    parallel.at_most(products_.rows).split(count, [&](int64_t worker, int64_t from, int64_t to) {
        const int64_t first = next_ + from;
        map_.search(input.dots, map_.landmarks.slice(first, to - from), products_[worker],
                    [&](int64_t i, const Neighbors &neighbors) {
                        layout_.set_neighbors(first + i, neighbors);
                        nearest_[first + i] = std::sqrt(neighbors.squared_distance[1]);
                    });
    });
    next_ += count;
    result.fraction = between(0.2, 0.3, next_, map_.landmarks.rows);
    if (next_ < map_.landmarks.rows) return;
    layout_.start(map_.landmarks, dimensions_, Random(input.seed).stream(layout_stream));
    begin(Stage::layout);
}

void UmapFit::lay_out(ReducerResult &result) {
    if (next_ < UmapLayout::epochs) {
        layout_.run_epoch(next_++);
        result.fraction = between(0.3, 0.99, next_, UmapLayout::epochs);
        return;
    }
    const Span<float> gaps = nearest_.first(map_.landmarks.rows);
    float *usual_gap = &gaps[gaps.size * 3 / 4];
    std::nth_element(gaps.begin(), usual_gap, gaps.end());
    map_.residual_scale = std::min(residual_length / *usual_gap, UmapMap::largest_residual_scale);
    const Dense<float> positions(positions_, map_.landmarks.rows, dimensions_);
    layout_.copy_to(positions);
    map_.positions = positions;
    Writer writer(saved_);
    map_.write(writer);
    result = {true, 1, dimensions_, saved_.first(writer.size())};
}

} // namespace evenly
