// The library's selection job on the user's rows, for `select` and `report`.
#pragma once

#include "models/fit.hpp"

namespace evenly::cli {

extern const Choices methods, distances;

FlagGroup selection_flags(); // --method, --distance, --have, --have-labels, --priority

// --keep, which must then be checked against the rows.
int64_t chosen_keep(const Arguments &arguments);
void check_keep(int64_t keep, const RowCount &count, std::string_view advice = "");

struct SelectionSettings {
    int64_t keep;
    evenly_fit_options fitting;
    evenly_weight_options weighting;
    uint32_t needs = 0; // EVENLY_NEED_*
    bool in_order = false;
    const Model *model = nullptr;
};

struct UnusualValue {
    std::string column;
    double value;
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

// For evenly spaced shares of the rows, the distance to a kept row that they stay within.
struct Gaps {
    std::vector<double> kept, at_random;
};

// A finished selection. `data` must outlive it.
class Selected {
  public:
    // Reads what `selection_flags` name.
    Selected(Job &job, const Dataset &data, SelectionSettings settings);

    const evenly_selection_summary &summary() const { return summary_; }
    std::vector<int64_t> rows() const;
    std::vector<double> probabilities() const; // of every row
    std::vector<KeptRow> explained() const;
    Gaps gaps(int64_t count) const;
    std::optional<Fit> fit() const;

    // Adds the method, and the coverage beside that of a random choice.
    void summarise(Summary &summary) const;

  private:
    const Dataset &data_;
    int64_t keep_;
    int64_t in_hand_ = 0;
    bool out_of_fold_;
    std::shared_ptr<const Memory> memory_;
    evenly_selection *handle_ = nullptr;
    evenly_selection_summary summary_ = sized<evenly_selection_summary>();
};

} // namespace evenly::cli
