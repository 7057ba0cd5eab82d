// The library's selection job on the user's rows, for `select` and `report`.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

std::vector<Flag> selection_input_flags(); // --have, --have-labels, --priority

// --keep, which must then be checked against the rows.
int64_t chosen_keep(const Arguments &arguments);
void check_keep(int64_t keep, const RowCount &count, std::string_view advice = "");

struct UnusualValue {
    std::string column;
    Feature value;
    double deviations;
};

struct KeptRow {
    int64_t number; // from 0
    int64_t order;
    std::string class_name;
    double stands_for;
    double rarity;
    std::vector<UnusualValue> unusual;
};

// Reads what those flags name, and runs the job. `data` must outlive the result.
Selector run_selection(Job &job, const Dataset &data, JobOptions options,
                       const std::optional<Model> &model = {});

std::vector<KeptRow> explain_kept(const Selector &selector, const Dataset &data);
// Adds the method, and the coverage beside that of a random choice.
void summarise_selection(Job &job, const Selector &selector);

} // namespace evenly::cli
