#include "weights/calibration.hpp"

namespace evenly {
namespace {

// No calibration comes near it: a weight is at most the square of the number of rows. Under it,
// sums of squared weights stay finite.
constexpr double largest_weight = 1e30;
constexpr double smallest_weight = 1e-40;

Status damaged(Error *error, const char *what) {
    return fail(error, EVENLY_BAD_FILE, "the model is damaged: its weights have %s", what);
}

bool within(double value, double least, double most) { return value >= least && value <= most; }

} // namespace

int64_t Calibration::byte_count(int64_t classes) {
    Calibration shape;
    shape.cap_density = {nullptr, std::max<int64_t>(classes, 1)};
    shape.cap_weight = shape.junk_density = shape.junk_weight = shape.cap_density;
    Writer counter;
    shape.write(counter);
    return counter.size();
}

void Calibration::write(Writer &writer) const {
    writer.value(label_rule);
    writer.value(warnings);
    for (const double number : {tau, ess_fraction, max_weight, collapsed_below})
        writer.value(number);
    for (const auto values : {cap_density, cap_weight, junk_density, junk_weight})
        writer.array(values);
}

Status Calibration::parse(Bytes bytes, int64_t classes, Calibration &calibration, Error *error) {
    Reader reader(bytes);
    Calibration &c = calibration;
    c.classes = classes;
    c.label_rule = reader.value<int32_t>();
    c.warnings = reader.value<uint32_t>();
    for (double *number : {&c.tau, &c.ess_fraction, &c.max_weight, &c.collapsed_below})
        *number = reader.value<double>();
    for (auto *values : {&c.cap_density, &c.cap_weight, &c.junk_density, &c.junk_weight})
        *values = reader.array<double>(std::max<int64_t>(classes, 1));
    if (!reader.finished()) return damaged(error, "the wrong size for its classes");

    WeightOptions options = defaults<WeightOptions>();
    options.label_rule = c.label_rule;
    options.tau = c.tau;
    if (c.tau < 0 || check_options(options, nullptr) != EVENLY_OK)
        return damaged(error, "an unknown rule or an impossible tau");
    if (!within(c.ess_fraction, 0, 1) || !within(c.collapsed_below, 0, 1) ||
        !within(c.max_weight, smallest_weight, largest_weight) ||
        (c.warnings & ~uint32_t{EVENLY_WARN_SMALL_CLASS}) != 0)
        return damaged(error, "an impossible summary");
    return EVENLY_OK;
}

Status Calibration::check_values(Error *error) const {
    for (int64_t c = 0; c < cap_density.size; ++c)
        if (!std::isfinite(cap_density[c]) || !std::isfinite(junk_density[c]) ||
            !within(cap_weight[c], smallest_weight, max_weight) ||
            !within(junk_weight[c], 0, cap_weight[c]) || junk_weight[c] == 0)
            return damaged(error, "an impossible cap");
    return EVENLY_OK;
}

void Calibration::weigh(Span<const double> log_density, Labels labels, Span<double> weights,
                        WeightSummary &summary) const {
    const bool wants_shares = summary.class_shares != nullptr && summary.class_capacity > 0;
    const Span<double> shares(summary.class_shares,
                              wants_shares ? std::min(classes, summary.class_capacity) : 0);
    std::fill(shares.begin(), shares.end(), 0.0);

    double sum = 0, capped_sum = 0;
    double largest = 0, squares = 0; // of weights over the largest so far, which cannot underflow
    summary.capped_rows = 0;
    for (int64_t i = 0; i < log_density.size; ++i) {
        const int32_t label = labels.empty() ? 0 : labels[i];
        const double value = log_density[i];
        const double w = weight(value, label);
        if (!weights.empty()) weights[i] = w;
        if (w > largest) {
            squares *= (largest / w) * (largest / w);
            largest = w;
        }
        sum += w;
        squares += (w / largest) * (w / largest);
        if (label < shares.size) shares[label] += w;
        if (tau > 0 && value < cap_density[label] && value >= junk_density[label]) {
            capped_sum += w;
            ++summary.capped_rows;
        }
    }

    summary.warnings = warnings;
    summary.tau = tau;
    summary.max_weight = max_weight;
    summary.classes = classes;
    summary.ess_fraction = summary.capped_share = 0;
    if (log_density.empty()) return;
    const double effective_rows = (sum / largest) * (sum / largest) / squares;
    summary.ess_fraction = std::min(1.0, effective_rows / static_cast<double>(log_density.size));
    summary.capped_share = capped_sum / sum;
    for (double &share : shares) share /= sum;
    if (summary.ess_fraction < collapsed_below) summary.warnings |= EVENLY_WARN_COLLAPSED;
}

} // namespace evenly
