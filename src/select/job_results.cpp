// What a selection kept, and what there is to say about each of those rows.
#include <cmath>

#include "model/fit.hpp"
#include "select/cell_draw.hpp"
#include "select/job.hpp"
#include "weights/selection.hpp"

namespace evenly {
namespace {

constexpr double far_share = 0.99;

double weight_of(const SelectionJob &job, int64_t row) { return std::exp(job.log_weights[row]); }

void gather_cells(SelectionJob &job) {
    for (int64_t order = 0; order < job.kept.size; ++order)
        job.kept[order] = {job.points.rows[job.cover.point_of(order)], order, 0, 0, NAN};
    for (int64_t i = 0; i < job.points.size(); ++i) {
        const Cell &cell = job.cover.cells()[i];
        if (cell.choice < 0 || cell.gap_in_hand < cell.gap) continue;
        job.kept[cell.choice].stands_for += 1;
        job.kept[cell.choice].weight += weight_of(job, job.points.rows[i]);
    }
}

void draw_rare(SelectionJob &job) {
    std::copy(job.log_weights.begin(), job.log_weights.end(), job.probabilities.begin());
    to_inclusion_probabilities(job.probabilities, job.rows.size, job.draw_scratch);
    draw_without_replacement(job.probabilities, Random(job.draw_seed), job.rows);
    std::sort(job.rows.begin(), job.rows.end(), [&](int64_t a, int64_t b) {
        return std::pair(-job.log_weights[a], a) < std::pair(-job.log_weights[b], b);
    });
}

void gather_draw(SelectionJob &job) {
    if (job.request.covers())
        draw_from_cells(job.points, job.cover.cells(), Random(job.draw_seed), job.draw_scratch,
                        job.rows, job.probabilities);
    else
        draw_rare(job);
    for (int64_t order = 0; order < job.kept.size; ++order) {
        const int64_t row = job.rows[order];
        const double stands_for = 1 / job.probabilities[row];
        job.kept[order] = {row, order, stands_for, stands_for * weight_of(job, row), NAN};
    }
}

// Each next column is the furthest out of those that come after the last in that order.
void list_unusual(const SelectionJob &job, int64_t row, int64_t listed, int32_t *columns,
                  double *deviations) {
    using Place = std::pair<double, int32_t>;
    const Span<const ColumnProfile> profiles = job.survey.profiles();
    const auto out_by = [&](int32_t column) {
        return job.survey.deviations(column, job.request.rows(row, column));
    };
    Place last{-HUGE_VAL, 0};
    for (int64_t i = 0; i < listed; ++i) {
        Place next{HUGE_VAL, 0};
        for (int32_t column = 0; column < profiles.size; ++column)
            if (const Place own{-std::fabs(out_by(column)), column}; own > last)
                next = std::min(next, own);
        last = next;
        if (columns != nullptr) columns[i] = next.second;
        if (deviations != nullptr) deviations[i] = out_by(next.second);
    }
}

// No row is kept twice, so weights cannot collapse. Cover's turns, not weights, balance its
// classes.
uint32_t warnings_of(const SelectionJob &job) {
    if (!job.request.weighs_by_density && (job.request.options.needs & EVENLY_NEED_MODEL) == 0)
        return 0;
    const Fit *fit = job.density.fit();
    uint32_t warnings =
        job.density.calibration().warnings | (fit != nullptr ? fit->parts.warnings : 0);
    if (job.request.covers()) warnings &= ~uint32_t{EVENLY_WARN_SMALL_CLASS | EVENLY_WARN_SAMPLED};
    return warnings & ~uint32_t{EVENLY_WARN_COLLAPSED};
}

} // namespace

void gather_kept(SelectionJob &job) {
    if (job.kept.empty())
        std::fill(job.probabilities.begin(), job.probabilities.end(), 0.0);
    else if (job.request.options.method == EVENLY_METHOD_COVER)
        gather_cells(job);
    else
        gather_draw(job);
    if (job.request.options.in_order == 0)
        std::sort(job.kept.begin(), job.kept.end(),
                  [](const KeptRow &a, const KeptRow &b) { return a.row < b.row; });
    for (int64_t i = 0; i < job.kept.size; ++i) {
        job.rows[i] = job.kept[i].row;
        if (job.request.has_density()) job.kept[i].rarity = job.density.rarity(job.rows[i]);
    }
}

void summarise_weights(SelectionJob &job) {
    const Span<double> shares = job.class_shares;
    WeightSummary &summary = job.weights;
    summary = {sizeof summary, 0, 0, 1, 0, 1, 0, shares.size, shares.size, shares.data};
    if (job.request.weighs_by_density) return job.density.summarise(summary);
    std::fill(shares.begin(), shares.end(), 0.0);
    for (const int64_t row : job.rows.first(shares.empty() ? 0 : job.rows.size))
        shares[job.request.labels[row]] += 1 / static_cast<double>(job.rows.size);
}

evenly_selection_summary describe(const SelectionJob &job) {
    const SelectionRequest &request = job.request;
    evenly_selection_summary summary{};
    summary.struct_size = sizeof summary;
    summary.warnings = warnings_of(job);
    summary.method = request.options.method;
    summary.distance = job.space.distance();
    summary.copies = request.options.method == EVENLY_METHOD_COVER ? job.cover.copies() : 0;
    summary.tau = request.weighs_by_density ? job.density.calibration().tau : 0;
    summary.ess_fraction = request.weighs_by_density ? job.density.calibration().ess_fraction : 1;
    summary.mean_gap = job.coverage.mean_gap(Coverage::kept);
    summary.far_gap = job.coverage.gap_within(Coverage::kept, far_share);
    summary.random_mean_gap = job.coverage.mean_gap(Coverage::at_random);
    summary.random_far_gap = job.coverage.gap_within(Coverage::at_random, far_share);
    summary.kept = job.rows.size;
    summary.groups = job.rules.groups_kept();
    summary.missed_levels = job.rules.missed_levels();
    summary.short_levels = job.rules.short_levels();
    return summary;
}

void explain(const SelectionJob &job, const evenly_explanation &out) {
    const auto from = [&](auto *values, int64_t i) {
        return values != nullptr ? values + i * out.listed : nullptr;
    };
    for (int64_t i = 0; i < job.kept.size; ++i) {
        const KeptRow &kept = job.kept[i];
        if (out.order != nullptr) out.order[i] = kept.order;
        if (out.stands_for != nullptr) out.stands_for[i] = kept.stands_for;
        if (out.weight != nullptr) out.weight[i] = kept.weight;
        if (out.rarity != nullptr) out.rarity[i] = kept.rarity;
        list_unusual(job, kept.row, out.listed, from(out.columns, i), from(out.deviations, i));
    }
}

} // namespace evenly
