#include "model/density.hpp"

#include <algorithm>

namespace evenly {
namespace {

bool keeps_halves(const DensityParts &parts, const Kernels &kernels) {
    return parts.has_halves() && HalfWeights::run_on(kernels);
}

} // namespace

double standard_normal(Span<const double> point) {
    double sum = 0;
    for (const double z : point) sum -= (z * z + log_two_pi) / 2;
    return sum;
}

int64_t packed_count(const DensityParts &parts, const Kernels &kernels) {
    if (keeps_halves(parts, kernels)) return HalfWeights::packed_count(parts.flow, kernels);
    return parts.is_flow ? parts.flow.parameter_count(packing_of(kernels)) : 0;
}

Density Density::layout(Arena &arena, const DensityParts &parts, const Kernels &kernels,
                        int64_t packed_count) {
    Density density;
    density.kernels_ = &kernels;
    density.dimensions_ = parts.dimensions;
    density.is_flow_ = parts.is_flow;
    if (!parts.is_flow) return density;
    density.plan_ = FlowPlan::layout(arena, parts.flow.shape, kernels);
    density.has_halves_ = keeps_halves(parts, kernels);
    if (density.has_halves_)
        density.halves_ = HalfWeights::layout(arena, parts.flow.shape, kernels, packed_count);
    else
        density.packed_ = arena.take_aligned<float>(kernels.lanes > 1 ? packed_count : 0);
    return density;
}

bool Density::open(const DensityParts &parts) {
    if (!is_flow_) return true;
    if (!plan_.build(parts.flow)) return false;
    if (has_halves_) {
        halves_.open(plan_, parts.flow, parts.halves);
        return true;
    }
    if (parts.has_halves())
        plan_.pack(parts.halves, packed_);
    else if (!packed_.empty())
        plan_.pack(parts.parameters, packed_);
    parameters_ = packed_.empty() ? parts.parameters.data : packed_.data;
    return true;
}

DensityScorer DensityScorer::layout(Arena &arena, const Density &density) {
    DensityScorer scorer;
    scorer.is_flow_ = density.is_flow();
    if (density.is_flow()) {
        scorer.block_rows_ = FlowScorer::block_rows(*density.flow().plan);
        scorer.inputs_ = arena.take<float>(scorer.block_rows_ * density.dimensions());
        scorer.flow_ =
            FlowScorer::layout(arena, *density.flow().plan, density.flow().halves != nullptr);
    } else {
        scorer.block_rows_ = density.kernels().lanes;
        scorer.results_ = arena.take<double>(scorer.block_rows_);
    }
    return scorer;
}

void DensityScorer::set_point(int64_t i, Span<const double> point) const {
    if (!is_flow_) results_[i] = standard_normal(point);
    for (int64_t j = 0; is_flow_ && j < point.size; ++j)
        inputs_[i * point.size + j] = static_cast<float>(point[j]);
}

void DensityScorer::score(const Density &density, Labels labels, Span<double> log_density) const {
    if (is_flow_)
        flow_.score(density.flow(), inputs_, labels, log_density);
    else
        std::copy_n(results_.data, log_density.size, log_density.data);
}

DensityMap DensityMap::layout(Arena &arena, const DensityParts &parts) {
    DensityMap map;
    if (parts.is_flow) map.flow_ = PointFlow::layout(arena, parts.flow.shape);
    return map;
}

double DensityMap::forward(const Density &density, int32_t label, Span<double> point,
                           Span<double> gradient) const {
    if (!density.is_flow()) {
        for (int64_t j = 0; j < gradient.size; ++j) gradient[j] = -point[j];
        return standard_normal(point);
    }
    const double log_density = flow_.forward(density.flow(), label, point);
    if (!gradient.empty()) flow_.gradient(density.flow(), gradient);
    return log_density;
}

void DensityMap::inverse(const Density &density, int32_t label, Span<double> point) const {
    if (density.is_flow()) flow_.inverse(density.flow(), label, point);
}

} // namespace evenly
