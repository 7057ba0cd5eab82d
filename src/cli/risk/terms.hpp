// The terms of the paper's theorems, from DATA and its density. A term goes into the table as it is
// measured, with a word for what it is worth.
#pragma once

#include "models/modelled.hpp"

namespace evenly::cli {

// For an EVENLY_RISK_* kind.
std::string kind_word(uint32_t kind);

class Terms {
  public:
    // Each returns `value`.
    double add(const Field &field, double value, uint32_t kind);
    double given(const Field &field, double value);

    const SummaryTable &table() const { return table_; }

  private:
    SummaryTable table_ = {
        {"terms", "Terms"},
        {{"name", ""}, {"meaning", "term"}, {"value", "value"}, {"kind", "kind"}},
        {},
        false,
        SIZE_MAX};
};

// Fails on categories, times and gaps, which have no place in a box.
void require_numbers(const Dataset &data);

// DATA in its model's coordinates, and the box on which "uniform" is meant.
struct Domain {
    Domain(Job &job, const Modelled &modelled);

    Matrix points() const { return {coordinates, static_cast<int64_t>(lower.size())}; }

    std::vector<double> coordinates, lower, upper;
};
FlagGroup domain_flags();

void add_entropy_gap(Job &job, const Domain &domain, Terms &terms);
evenly_box_report add_distances(Job &job, const Modelled &modelled, const Domain &domain,
                                Terms &terms);
// Theorem 4.3's E W1, from two halves of the rows with their classes.
double add_transport(const Job &job, const Dataset &data, const Domain &domain, Terms &terms);

} // namespace evenly::cli
