// Rows in, densities and coordinates out, a block at a time on each thread.
#include <algorithm>
#include <cmath>

#include "base/dense.hpp"
#include "model/model.hpp"

namespace evenly {
namespace {

// Whatever a file's weights are, a log-density is finite.
constexpr double density_limit = 1e30;
// Fewer rows than this are not worth another thread.
constexpr int64_t rows_per_share = max_tile_rows;

double log_add(double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::fabs(a - b)));
}

struct Request {
    const Model &model;
    MatrixView matrix; // under the model's schema
    bool of_coordinates;
    Labels labels;
    const RowResults &results;
};

class Worker {
  public:
    Worker(Arena &arena, const ModelParts &parts, const Density &density)
        : scorer_(DensityScorer::layout(arena, density)), block_rows_(scorer_.block_rows()),
          dimensions_(parts.dimensions()) {
        values_ = arena.take<double>(parts.columns);
        if (parts.reduces())
            reduction_ = ReductionBlock::layout(arena, parts.reduction.reducer,
                                                reducer_block_rows(density.kernels()));
        coordinates_ = arena.take<double>(block_rows_ * dimensions_);
        for (Span<double> *array : {&boosts_, &jacobians_, &own_, &marginal_})
            *array = arena.take<double>(block_rows_);
        same_labels_ = arena.take<int32_t>(block_rows_);
        const int64_t tokens = parts.density.vocabulary.conditions;
        tokens_ = {arena.take<int32_t>(block_rows_ * tokens), block_rows_, tokens};
        const int64_t conditions = tokens > 0 ? parts.density.conditions() : 0;
        conditions_ = {arena.take<int32_t>(block_rows_ * conditions), block_rows_, conditions};
    }

    // Returns the first row that the model refuses, or -1.
    int64_t run(const Request &request, int64_t first, int64_t last) const {
        for (; first < last; first += block_rows_) {
            const int64_t count = std::min(block_rows_, last - first);
            if (const int64_t bad = read(request, first, count); bad >= 0) return bad;
            if (!request.results.coordinates.empty())
                std::copy_n(coordinates_.data, count * dimensions_,
                            &request.results.coordinates[first * dimensions_]);
            write_densities(request, first, count);
        }
        return -1;
    }

  private:
    int64_t read(const Request &request, int64_t first, int64_t count) const {
        const ModelParts &parts = request.model.parts;
        const bool as_they_are =
            request.matrix.columns == dimensions_ && (request.of_coordinates || !parts.reduces());
        for (int64_t i = 0; i < count; ++i) {
            const Span<double> point = coordinates_.row(i, dimensions_);
            const Span<double> values = as_they_are ? point : values_;
            if (!request.matrix.read(first + i, values)) return first + i;
            boosts_[i] = request.of_coordinates ? 0 : parts.repeats.log_boost(values);
            if (!request.matrix.schema.traits.empty())
                boosts_[i] += parts.density.vocabulary.read(parts.schema, values, tokens_[i]);
            if (as_they_are) continue;
            if (!parts.reduces()) {
                for (int64_t column = 0, axis = 0; column < values.size; ++column)
                    if (parts.column_use[column] == EVENLY_COLUMN_USED)
                        point[axis++] = values[column];
                continue;
            }
            const int64_t waiting = i % reduction_.capacity() + 1;
            reduction_.set_row(parts.reduction, waiting - 1, values);
            if (waiting == reduction_.capacity() || i + 1 == count)
                reduction_.reduce(
                    parts.reduction, request.model.density.kernels().dots, waiting,
                    coordinates_.slice((i + 1 - waiting) * dimensions_, waiting * dimensions_));
        }
        return -1;
    }

    void score(const Model &model, Labels labels, Span<double> out) const {
        const Span<double> point = values_.first(dimensions_);
        for (int64_t i = 0; i < out.size; ++i) {
            for (int64_t j = 0; j < dimensions_; ++j) point[j] = coordinates_[i * dimensions_ + j];
            const int32_t label = labels.empty() ? 0 : labels[i];
            jacobians_[i] = model.parts.axes.to_flow(label, point);
            scorer_.set_point(i, point);
            if (tokens_.columns == 0) continue;
            jacobians_[i] += model.parts.density.levels(model.density.kernels().dots)
                                 .log_chance(label, tokens_[i]);
            write_conditions(model.parts.classes(), label, tokens_[i], conditions_[i]);
        }
        scorer_.score(model.density, tokens_.columns > 0 ? Labels(conditions_.values) : labels,
                      out);
        for (int64_t i = 0; i < out.size; ++i) {
            const double sum = out[i] + jacobians_[i] + model.log_jacobian + boosts_[i];
            out[i] = sum > -density_limit ? std::min(sum, density_limit) : -density_limit;
        }
    }

    // log p(x) = log of the sum over classes of p(x|y) p(y)
    void score_marginal(const Model &model, Span<double> out) const {
        if (model.parts.classes() == 0) return score(model, {}, out);
        std::fill(out.begin(), out.end(), -2 * density_limit);
        for (int32_t label = 0; label < model.parts.classes(); ++label) {
            if (!model.knows(label)) continue;
            std::fill_n(same_labels_.data, out.size, label);
            score(model, same_labels_.first(out.size), own_.first(out.size));
            const double log_share = log_class_share(model, label);
            for (int64_t i = 0; i < out.size; ++i) out[i] = log_add(out[i], own_[i] + log_share);
        }
    }

    void write_densities(const Request &request, int64_t first, int64_t count) const {
        const RowResults &results = request.results;
        const bool labelled = !request.labels.empty();
        const bool wants_own = !results.log_density.empty() || !results.weight_density.empty();
        const bool wants_ratio = labelled && !results.weight_density.empty() &&
                                 request.model.calibration.label_rule == EVENLY_LABELS_RATIO;
        if (!results.marginal.empty() || wants_ratio || (wants_own && !labelled))
            score_marginal(request.model, marginal_.first(count));
        if (wants_own && labelled)
            score(request.model, request.labels.slice(first, count), own_.first(count));
        const Span<double> own = labelled ? own_ : marginal_;
        for (int64_t i = 0; i < count; ++i) {
            if (!results.marginal.empty()) results.marginal[first + i] = marginal_[i];
            if (!results.log_density.empty()) results.log_density[first + i] = own[i];
            if (!results.weight_density.empty())
                results.weight_density[first + i] = own[i] - (wants_ratio ? marginal_[i] : 0);
        }
    }

    DensityScorer scorer_;
    int64_t block_rows_;
    int64_t dimensions_;
    ReductionBlock reduction_;
    Span<double> values_, coordinates_, boosts_, jacobians_, own_, marginal_;
    Span<int32_t> same_labels_;
    Dense<int32_t> tokens_, conditions_;
};

struct Shares {
    Span<int64_t> bad_rows;
    Span<uint8_t> bytes;

    Shares(Arena &arena, int64_t worker_bytes, int64_t threads)
        : bad_rows(arena.take<int64_t>(threads)),
          bytes(arena.take<uint8_t>(times(worker_bytes, threads))) {}
};

Status run(const Request &request, const Parallel &parallel, Memory scratch, Error *error) {
    const Model &model = request.model;
    const int64_t rows = request.matrix.rows;
    EVENLY_TRY(request.results.weight_density.empty()
                   ? model.check_labels(request.labels, error)
                   : model.require_labels(request.labels, rows, error));
    EVENLY_TRY(check_buffer(scratch.data, scratch.size, scratch_size(model, parallel.threads()),
                            "scratch", error));
    Arena arena(scratch.data, scratch.size);
    const Shares shares(arena, model.worker_bytes, parallel.threads());
    std::fill(shares.bad_rows.begin(), shares.bad_rows.end(), -1);
    parallel.split(divide_up(rows, rows_per_share), [&](int64_t index, int64_t from, int64_t to) {
        Arena own(shares.bytes.row(index, model.worker_bytes).data, model.worker_bytes);
        shares.bad_rows[index] =
            Worker(own, model.parts, model.density)
                .run(request, from * rows_per_share, std::min(to * rows_per_share, rows));
    });
    for (const int64_t row : shares.bad_rows)
        if (row >= 0) return request.matrix.check_row(row, error);
    return EVENLY_OK;
}

} // namespace

int64_t worker_scratch_size(const ModelParts &parts, const Kernels &kernels) {
    Arena unused;
    Arena counter;
    const Worker worker(counter, parts, Density::layout(unused, parts.density, kernels, 0));
    return counter.needed();
}

int64_t scratch_size(int64_t worker_bytes, const DensityParts &density, int64_t threads) {
    Arena counter;
    const Shares shares(counter, worker_bytes, threads);
    return std::max(counter.needed(), point_scratch_size(density));
}

int64_t scratch_size(const Model &model, int64_t threads) {
    return scratch_size(model.worker_bytes, model.parts.density, threads);
}

Status evaluate(const Model &model, const MatrixView &rows, Labels labels, const Parallel &parallel,
                Memory scratch, const RowResults &results, Error *error) {
    EVENLY_TRY(model.check_width(rows, false, error));
    return run({model, rows.under(model.parts.schema), false, labels, results}, parallel, scratch,
               error);
}

Status evaluate_coordinates(const Model &model, const MatrixView &coordinates, Labels labels,
                            const Parallel &parallel, Memory scratch, const RowResults &results,
                            Error *error) {
    EVENLY_TRY(model.check_width(coordinates, true, error));
    return run({model, coordinates.under({}), true, labels, results}, parallel, scratch, error);
}

} // namespace evenly
