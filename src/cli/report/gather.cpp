#include "report/gather.hpp"

#include "models/options.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace evenly::cli {
namespace {

// Coordinates are taken from a sample of this many rows, or fewer if they are long.
constexpr int64_t most_sampled_rows = 20000;
constexpr int64_t most_sampled_values = 4000000;
// Drawing a point runs the flow once for each dimension, so a large flow is not drawn from.
// With 2,000 points, chance alone would move a check by a tenth of its limit.
constexpr int64_t most_drawn = 20000;
constexpr int64_t least_drawn = 200;
constexpr double drawing_budget = 1e10; // multiplications

constexpr int tau_steps = 24;
constexpr int64_t most_heaviest = 15;
constexpr int64_t most_shown_columns = 6;
constexpr int64_t most_dots = 2000;
constexpr int64_t gap_count = 201;
constexpr int gamma_steps = 40;
constexpr double least_gamma_shown = 3; // a twentieth of the rows

using RowNumbers = std::vector<int64_t>;

RowNumbers all_rows(const Dataset &data) {
    RowNumbers rows(data.rows.rows);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

template <class T> std::vector<T> taken(const std::vector<T> &values, const RowNumbers &rows) {
    std::vector<T> some;
    for (const int64_t row : rows) some.push_back(values[row]);
    return some;
}

// One list for each dimension, from points that are stored one after another.
std::vector<Values> by_dimension(const Values &points, size_t dimensions) {
    std::vector<Values> lists(dimensions);
    for (size_t i = 0; i < points.size(); ++i) lists[i % dimensions].push_back(points[i]);
    return lists;
}

// Drops each point that has a gap in one of the lists, and its weight if there are any.
void drop_gaps(std::vector<Values> &lists, Values &weights) {
    RowNumbers whole;
    for (size_t i = 0; !lists.empty() && i < lists[0].size(); ++i)
        if (std::none_of(lists.begin(), lists.end(),
                         [i](const Values &list) { return std::isnan(list[i]); }))
            whole.push_back(i);
    for (Values &list : lists) list = taken(list, whole);
    if (!weights.empty()) weights = taken(weights, whole);
}

// Samples of rows, and of the density itself, in a model's coordinates.
class PointSampler {
  public:
    explicit PointSampler(const Model &model, uint64_t seed = 0)
        : model_(model), dimensions_(model.info().dimensions), random_(seed) {}

    RowNumbers pick(const RowNumbers &rows) {
        return pick(rows, std::min(most_sampled_rows,
                                   most_sampled_values / std::max<int64_t>(dimensions_, 1)));
    }

    RowNumbers pick(const RowNumbers &rows, int64_t count) {
        RowNumbers picked;
        std::sample(rows.begin(), rows.end(), std::back_inserter(picked), count, random_);
        return picked;
    }

    std::vector<Values> coordinates(const Dataset &data, const RowNumbers &rows) const {
        if (dimensions_ == 0) return {};
        Values points;
        for (const int64_t row : rows)
            for (const double value : model_.transform(data.rows.slice(row, 1)))
                points.push_back(value);
        return by_dimension(points, dimensions_);
    }

    // With the classes mixed as in `rows`. Empty if it would take too long, or if the model has
    // levels.
    std::vector<Values> draw_like(const Dataset &data, const RowNumbers &rows) {
        const double cost = static_cast<double>(model_.info().parameters + 1) * dimensions_;
        if (dimensions_ == 0 || cost * least_drawn > drawing_budget) return {};
        const auto count =
            static_cast<int64_t>(std::min<double>(most_drawn, drawing_budget / cost));
        std::vector<int32_t> labels(data.labels.empty() ? 0 : count);
        for (int32_t &label : labels) label = data.labels[rows[random_() % rows.size()]];
        const Labels classes = labels.empty() ? Labels() : Labels::from_class_numbers(labels);
        try {
            return by_dimension(model_.sample(count, classes, random_()), dimensions_);
        } catch (const Error &error) {
            if (error.status() != EVENLY_UNSUPPORTED) throw;
            return {};
        }
    }

  private:
    const Model &model_;
    int64_t dimensions_;
    std::mt19937_64 random_;
};

// Sets the training and held-out log-densities, and returns the rows that the density is to
// describe. Outliers and the spare copies of a repeated row are not among them.
RowNumbers split_by_role(const Fit &fit, const Values &log_density, Evidence &evidence) {
    const std::vector<uint8_t> roles = fit.row_roles();
    RowNumbers training;
    RowNumbers held_out;
    for (size_t row = 0; row < roles.size(); ++row) {
        if (roles[row] == EVENLY_ROW_TRAINING) training.push_back(row);
        if (roles[row] == EVENLY_ROW_HELD_OUT) held_out.push_back(row);
    }
    if (training.empty()) return {};
    evidence.training = Distribution(taken(log_density, training));
    evidence.held_out = Distribution(taken(log_density, held_out));
    training.insert(training.end(), held_out.begin(), held_out.end());
    return training;
}

Picture picture_of(const std::vector<Values> &coordinates, const Names &names, Values weights) {
    std::vector<std::pair<double, size_t>> by_change;
    for (size_t k = 0; k < coordinates.size(); ++k) {
        std::vector<Values> alone = {coordinates[k]};
        Values own = weights;
        drop_gaps(alone, own);
        // A coordinate that many rows lack would leave them out of the picture.
        const double shown = static_cast<double>(own.size()) / static_cast<double>(weights.size());
        by_change.emplace_back(-shown * weighted_gap(alone[0], own), k);
    }
    std::sort(by_change.begin(), by_change.end());
    by_change.resize(std::min<size_t>(by_change.size(), 2));
    if (by_change.size() == 2 && by_change[0].second > by_change[1].second)
        std::swap(by_change[0], by_change[1]);
    Picture picture{{}, {}, {}, std::move(weights)};
    for (const auto &[change, k] : by_change) {
        picture.names.push_back(names[k]);
        picture.numbers.push_back(k);
        picture.coordinates.push_back(coordinates[k]);
    }
    drop_gaps(picture.coordinates, picture.weights);
    return picture.weights.empty() ? Picture() : picture;
}

// `given_class` is log p(x|y), and `marginal` log p(x).
void trace_ess(const Job &job, const Dataset &data, Values given_class, const Values &marginal,
               Findings &findings) {
    WeightOptions options = options_for(job, EVENLY_JOB_FIT).weights;
    options.label_rule = findings.model.label_rule;
    if (options.label_rule == EVENLY_LABELS_RATIO && !data.labels.empty())
        for (size_t row = 0; row < marginal.size(); ++row) given_class[row] -= marginal[row];
    const Labels labels = data.labelled();
    for (int step = 0; step <= tau_steps; ++step) {
        const double share = static_cast<double>(step) / tau_steps;
        options.tau = std::max(findings.weighing.tau, 1.0) * share * share; // it falls early
        const evenly_weight_summary summary =
            weigh_by_density(given_class, labels, options).summary;
        findings.taus.push_back(options.tau);
        findings.ess_fractions.push_back(summary.ess_fraction);
    }
}

std::vector<ClassShare> class_shares(const Dataset &data, const Weighed &weights) {
    Values counts(data.classes.count);
    for (const int32_t label : data.labels) ++counts[label];
    std::vector<ClassShare> shares;
    for (int32_t label = 0; label < data.classes.count; ++label)
        if (counts[label] > 0)
            shares.push_back({data.classes.name(label), counts[label] / data.rows.rows,
                              weights.class_shares[label]});
    return shares;
}

void list_heaviest(const Dataset &data, const Values &log_density, Findings &findings) {
    const int64_t shown_columns = std::min(data.rows.columns, most_shown_columns);
    // The first few of many unnamed columns, such as pixels, would say nothing.
    if (!data.column_names.empty() || shown_columns == data.rows.columns)
        for (int64_t j = 0; j < shown_columns; ++j)
            findings.first_columns.push_back(data.column_name(j));
    for (const int64_t row :
         heaviest(findings.weights, std::min(data.rows.rows, most_heaviest), log_density)) {
        Names values;
        for (size_t j = 0; j < findings.first_columns.size(); ++j)
            values.push_back(data.feature(row, j).for_a_person());
        findings.heaviest.push_back(
            {row, data.class_name(row), findings.weights[row], log_density[row], values});
    }
}

// The other checks serve for fewer rows.
std::optional<Gamma> gamma_if_enough(Job &job, const Dataset &data, const Dataset &compared) {
    if (std::min(data.rows.rows, compared.rows.rows) >= EVENLY_LEAST_COMPARED)
        return estimate_gamma(job, data, compared);
    job.summary.add({"compared_rows", "compared rows"}, compared.rows.rows);
    job.summary.warn(
        concat("Gamma is not estimated: that takes ", EVENLY_LEAST_COMPARED, " rows in each set."));
    return {};
}

void weigh_evidence(Job &job, const Modelled &modelled, const Values &marginal,
                    const Dataset *compared, Findings &findings) {
    const Dataset &data = modelled.data;
    const Model &model = modelled.model;
    const Names names = model.info().dimensions > 0 ? coordinate_names(model) : Names();
    PointSampler sampler(model); // not by the seed, so that one model gets one verdict
    Evidence &evidence = findings.evidence;

    const RowNumbers shown = sampler.pick(all_rows(data));
    const std::vector<Values> coordinates = sampler.coordinates(data, shown);
    findings.picture = picture_of(coordinates, names, taken(findings.weights, shown));
    evidence.data = {Distribution(marginal), distributions(coordinates)};

    RowNumbers fitted;
    if (!job.arguments.has("--model"))
        fitted = sampler.pick(split_by_role(*modelled.fit, marginal, evidence));
    if (fitted.empty()) fitted = shown;
    evidence.fitted = sampler.coordinates(data, fitted);
    evidence.drawn = sampler.draw_like(data, fitted);

    if (compared != nullptr)
        evidence.compared = {
            Distribution(score(job, model, *compared, false)),
            distributions(sampler.coordinates(*compared, sampler.pick(all_rows(*compared))))};
    evidence.gamma = findings.gamma;
    evidence.has_levels = model.info().density == EVENLY_DENSITY_LEVELS;
    findings.judgement = judge(evidence, names);
}

} // namespace

void gather(Job &job, const Modelled &modelled, const Weighed &weights, const Dataset *compared,
            Findings &findings) {
    const Dataset &data = modelled.data;
    findings.model = modelled.model.info();
    findings.weights = weights.weights;
    findings.weighing = weights.summary;
    findings.classes = class_shares(data, weights);

    // Sets are compared by log p(x), so that the compared rows need no labels.
    const Values given_class = modelled.log_density(job);
    const Values marginal =
        data.labels.empty() ? given_class : score(job, modelled.model, data, false);
    list_heaviest(data, given_class, findings);
    trace_ess(job, data, given_class, marginal, findings);
    if (compared != nullptr) findings.gamma = gamma_if_enough(job, data, *compared);
    weigh_evidence(job, modelled, marginal, compared, findings);
}

Kept gather_kept(const Job &job, const Modelled &modelled, const Selector &selected,
                 const Picture &picture) {
    PointSampler sampler(modelled.model, job.seed());
    const auto pictured = [&](const RowNumbers &rows) {
        const std::vector<Values> all = sampler.coordinates(modelled.data, rows);
        std::vector<Values> some;
        for (const size_t number : picture.numbers) some.push_back(all[number]);
        Values no_weights;
        drop_gaps(some, no_weights);
        return some;
    };
    const RowNumbers shown = sampler.pick(selected.selection().rows, most_dots);
    return {selected.summary(), explain_kept(selected, modelled.data), selected.gaps(gap_count),
            pictured(shown),
            pictured(sampler.pick(all_rows(modelled.data), static_cast<int64_t>(shown.size())))};
}

Audited gather_audited(const Audit &audit, const Values &losses,
                       const std::optional<Gamma> &gamma) {
    Audited audited = {audit.summary(), audit.slices(), {}, {}, {}};
    double furthest = least_gamma_shown;
    for (const Slice &slice : audited.slices) furthest = std::max(furthest, slice.gamma);
    if (gamma && gamma->is_finite()) {
        furthest = std::max(furthest, gamma->gamma);
        audited.at_estimate = risk::assess(losses, gamma->gamma).dd_risk;
    }
    for (int step = 0; step <= gamma_steps; ++step) {
        const double share = static_cast<double>(step) / gamma_steps;
        audited.gammas.push_back(1.08 * furthest * share * share); // it rises as a square root
        audited.worst_cases.push_back(risk::assess(losses, audited.gammas.back()).dd_risk);
    }
    return audited;
}

} // namespace evenly::cli
