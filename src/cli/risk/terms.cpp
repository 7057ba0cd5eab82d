#include "risk/terms.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>

namespace evenly::cli {
namespace {

constexpr double rows_per_cell = 5; // of the entropy's grid, at least
constexpr int64_t box_samples = 20000;
constexpr int64_t most_transported = 1024; // rows of each half

const Range finite = {-DBL_MAX, DBL_MAX, "that is finite"};

// A flag's values in place of `corner`. One value serves every side.
void set_corner(const Arguments &arguments, const std::string &flag, std::vector<double> &corner) {
    if (!arguments.has(flag)) return;
    std::vector<double> given = arguments.numbers(flag, finite);
    if (given.size() == 1) given.resize(corner.size(), given[0]);
    if (given.size() != corner.size())
        throw UsageError(concat(flag, " has ", counted(given.size(), "value"),
                                "; give one, or one ", "for each of the model's ", corner.size(),
                                " coordinates"));
    corner = std::move(given);
}

} // namespace

void require_numbers(const Dataset &data) {
    const std::vector<int32_t> places = data.table->places();
    for (size_t j = 0; j < places.size(); ++j) {
        const evenly_table_column column = data.table->column(places[j]);
        if (column.kind != EVENLY_KIND_NUMBER || column.gaps > 0)
            throw Failure(
                concat(data.file, ": the theorems need numbers without gaps, which column ",
                       quote(data.column_name(j)), " does not hold; choose others with --columns"));
    }
}

std::string kind_word(uint32_t kind) {
    return choice_name({{"exact", EVENLY_RISK_EXACT},
                        {"bound", EVENLY_RISK_BOUND},
                        {"estimate", EVENLY_RISK_ESTIMATE},
                        {"upper estimate", EVENLY_RISK_UPPER_ESTIMATE},
                        {"lower estimate", EVENLY_RISK_LOWER_ESTIMATE}},
                       kind);
}

double Terms::add(const Field &field, double value, uint32_t kind) {
    table_.rows.push_back({field.key, field.label, value, kind_word(kind)});
    return value;
}

double Terms::given(const Field &field, double value) {
    table_.rows.push_back({field.key, field.label, value, std::string("given")});
    return value;
}

FlagGroup domain_flags() {
    return {"The domain (by default, the smallest box that holds DATA)",
            {{"--lower", "X,...", "Its low corner, in the coordinates of evenly transform",
              Takes::list},
             {"--upper", "X,...", "Its high corner; one value serves every side", Takes::list}}};
}

Domain::Domain(Job &job, const Modelled &modelled) {
    if (modelled.model.info().dimensions == 0)
        throw Failure(concat(modelled.data.file, ": all rows are equal, so they span no domain"));
    const Names names = coordinate_names(modelled.model);
    coordinates = transform(job, modelled.model, modelled.data);
    lower.assign(names.size(), HUGE_VAL);
    upper.assign(names.size(), -HUGE_VAL);
    for (size_t i = 0; i < coordinates.size(); ++i) {
        const size_t k = i % names.size();
        lower[k] = std::min(lower[k], coordinates[i]);
        upper[k] = std::max(upper[k], coordinates[i]);
    }
    const std::vector<double> least = lower, most = upper;
    set_corner(job.arguments, "--lower", lower);
    set_corner(job.arguments, "--upper", upper);
    for (size_t k = 0; k < names.size(); ++k)
        if (lower[k] > least[k] || upper[k] < most[k] || lower[k] == upper[k])
            throw Failure(concat(modelled.data.file, ": ", quote(names[k]), " runs from ",
                                 exact(least[k]), " to ", exact(most[k]),
                                 "; give --lower and --upper that differ, and hold every row"));
    SummaryTable sides = {{"domain", "The domain, on which \"even\" is meant"},
                          {{"name", "coordinate"}, {"lower", "from"}, {"upper", "to"}},
                          {}};
    for (size_t k = 0; k < names.size(); ++k) sides.rows.push_back({names[k], lower[k], upper[k]});
    job.summary.add(std::move(sides));
}

void add_entropy_gap(Job &job, const Domain &domain, Terms &terms) {
    const Matrix points = domain.points();
    const double cells = static_cast<double>(points.rows) / rows_per_cell;
    const auto bins =
        static_cast<int64_t>(std::pow(cells, 1 / static_cast<double>(points.columns)));
    if (bins < 2)
        return job.summary.warn(concat(
            "The entropy gap is left out: ", counted(points.rows, "row"), " cannot fill a grid in ",
            counted(points.columns, "dimension"), ". Use fewer, with --columns or --reduce."));
    const evenly_entropy_report found = risk::entropy(points, domain.lower, domain.upper, bins);
    terms.add({"entropy_gap", "entropy gap: how far the rows are from even"}, found.gap,
              found.kind);
}

evenly_box_report add_distances(Job &job, const Modelled &modelled, const Domain &domain,
                                Terms &terms) {
    job.progress.show("measuring distances");
    const evenly_box_report box =
        risk::box_distances(modelled.model, domain.lower, domain.upper, box_samples,
                            modelled.data.rows.rows, job.seed());
    terms.add({"distance", "L1 distance from even, 0 to 2"}, box.distance, box.kind);
    terms.add({"reweighted_distance", "the same, after weighting"}, box.reweighted_distance,
              box.kind);
    terms.add({"kl", "KL divergence of even from the density"}, box.kl, box.kind);
    terms.add({"tail_probability", "share of the domain that is very rare"}, box.tail_probability,
              box.kind);
    return box;
}

double add_transport(const Job &job, const Dataset &data, const Domain &domain, Terms &terms) {
    const size_t dimensions = domain.lower.size(), width = dimensions + data.classes.count;
    std::vector<int64_t> order(data.rows.rows);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937_64(job.seed()));
    const int64_t half = std::min(data.rows.rows / 2, most_transported);
    std::vector<double> joint(2 * half * width);
    for (int64_t i = 0; i < 2 * half; ++i) {
        std::copy_n(&domain.coordinates[order[i] * dimensions], dimensions, &joint[i * width]);
        // Any two classes lie 1 apart.
        if (!data.labels.empty())
            joint[i * width + dimensions + data.labels[order[i]]] = std::sqrt(0.5);
    }
    const Matrix both(joint, static_cast<int64_t>(width));
    const evenly_estimate found =
        risk::wasserstein(both.slice(0, half), both.slice(half, half), half, job.seed());
    return terms.add({"wasserstein", "W1 distance of the rows from their source"}, found.value,
                     found.kind);
}

} // namespace evenly::cli
