// Whether the density fits the rows, and whether other rows come from the same domain.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <evenly/evenly.h>

#include "report/distribution.hpp"

namespace evenly::cli {

// Some rows, as the model sees them.
struct RowSet {
    Distribution log_density;              // log p(x), over all classes
    std::vector<Distribution> coordinates; // one for each dimension, perhaps of a sample
};

struct Evidence {
    RowSet data;
    Distribution training; // log-densities; these two are empty with a saved model
    Distribution held_out;
    // One list for each dimension: of the rows that the density is to describe, and of points
    // drawn from it, if any were.
    std::vector<Values> fitted;
    std::vector<Values> drawn;
    std::optional<RowSet> compared;
    std::optional<evenly_gamma_estimate> gamma; // of the compared rows, if they are enough
    bool has_levels = false; // the density is of levels alone, with no coordinates
};

// Only compared rows have a domain. It is the same if they lie where the data has rows, in whatever
// proportions.
enum class Verdict { good_fit, same_domain, domain_shift, poor_fit };

struct Check {
    const char *key; // in JSON
    const char *question;
    Verdict on_failure;
    double limit;
    double value = 0;
    std::string measure = {}; // what `value` is

    bool passed() const { return value <= limit; }
};

struct Judgement {
    Verdict verdict = Verdict::good_fit;
    std::string explanation;
    std::vector<Check> checks; // the first that fails gives the verdict
};

// `coordinate_names` has one name for each dimension.
Judgement judge(const Evidence &evidence, const std::vector<std::string> &coordinate_names);

const char *name_of(Verdict verdict);
inline bool is_good(Verdict verdict) { return verdict <= Verdict::same_domain; }

} // namespace evenly::cli
