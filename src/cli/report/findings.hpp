// All that a report shows, apart from how it was got and how it is drawn.
#pragma once

#include <evenly/evenly.h>

#include "report/verdict.hpp"
#include "risk/compared.hpp"
#include "selection/selected.hpp"
#include "text.hpp"

namespace evenly::cli {

struct LearningCurve {
    Values epochs;
    Values training; // mean log-likelihoods
    Values held_out;
    int32_t kept_epoch = 0;
};

struct ClassShare {
    std::string name;
    double of_rows;
    double of_weight;
};

struct HeavyRow {
    int64_t number; // from 0
    std::string class_name;
    double weight;
    double log_density;
    Names first_values;
};

// A sample of the rows, in the one or two coordinates that the weights change most.
struct Picture {
    Names names;
    std::vector<size_t> numbers; // among the model's coordinates
    std::vector<Values> coordinates;
    Values weights;
};

// What `select` would keep.
struct Kept {
    evenly_selection_summary summary{};
    std::vector<KeptRow> rows;
    Gaps gaps;
    // In the picture's coordinates: these rows, and as many at random.
    std::vector<Values> coordinates;
    std::vector<Values> random_coordinates;
};

// Where a model does worst, and how bad it could get.
struct Audited {
    evenly_audit_summary summary{};
    std::vector<Slice> slices;
    Values gammas;
    Values worst_cases;                // at each of those
    std::optional<double> at_estimate; // the worst case at the estimated gamma
};

struct Findings {
    std::string data_name;
    std::string compared_name;
    std::string model_name; // empty if the model was fitted for the report
    evenly_model_info model{};
    Names warnings;
    Evidence evidence;
    Judgement judgement;
    LearningCurve learning;
    Values weights;
    evenly_weight_summary weighing{};
    Values taus;
    Values ess_fractions; // at each of those
    std::vector<ClassShare> classes;
    Picture picture;
    Names first_columns; // of HeavyRow::first_values
    std::vector<HeavyRow> heaviest;
    std::optional<Kept> kept;
    std::optional<Gamma> gamma;
    std::optional<Audited> audited;
};

} // namespace evenly::cli
