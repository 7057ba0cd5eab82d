// The selection job with owned buffers, and data whose best choice is plain.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "support/api.hpp"

namespace testing {

using Rows = std::vector<int64_t>;

struct Explained {
    Rows order;
    Values stands_for, weight, rarity, deviations;
    std::vector<int32_t> columns; // two for each row
};

// Set its fields, and then call choose().
struct Selector {
    Table table;
    std::optional<Table> have, typical;
    Values priority;
    std::vector<evenly_quota> quotas;
    const char *group_column = nullptr;
    const evenly_model *model = nullptr;
    evenly_selection_options options{};
    evenly_fit_options fitting{};
    evenly_weight_options weighting{};

    Buffer memory;
    evenly_selection *handle = nullptr;
    Rows rows;
    std::vector<evenly_progress> steps;
    Checked ok;

    explicit Selector(Table data, int32_t method = EVENLY_METHOD_AUTO) : table(std::move(data)) {
        ok(evenly_selection_options_init(sizeof options, &options, &ok));
        ok(evenly_select_fit_options_init(sizeof fitting, &fitting, &ok));
        ok(evenly_selection_weight_options_init(sizeof weighting, &weighting, &ok));
        options.method = method;
    }

    void use_small_flow() {
        fitting.layers = 2;
        fitting.hidden = 16;
        fitting.max_epochs = 3;
    }

    evenly_status start(int64_t keep) {
        const evenly_matrix matrix = table.matrix();
        const evenly_matrix in_hand = have ? have->matrix() : matrix;
        const evenly_matrix usual = typical ? typical->matrix() : matrix;
        auto data = sized<evenly_selection_data>();
        data.typical = typical ? &usual : nullptr;
        data.rows = &matrix;
        data.labels = table.label_data();
        data.priority = priority.empty() ? nullptr : priority.data();
        data.have = have ? &in_hand : nullptr;
        data.have_labels = have ? have->label_data() : nullptr;
        data.model = model;
        data.table = table.typed;
        data.quotas = quotas.data();
        data.quota_count = static_cast<int64_t>(quotas.size());
        data.group_column = group_column;
        size_t size = 0;
        if (evenly_selection_size(&data, keep, &options, &fitting, &weighting, &size, &ok) != 0)
            return ok.status;
        memory = Buffer(size);
        rows.resize(keep);
        return evenly_selection_init(&data, keep, &options, &fitting, &weighting, memory.data(),
                                     size, &handle, &ok);
    }

    evenly_status attempt(int64_t keep, const evenly_parallel *parallel = nullptr) {
        if (start(keep) != EVENLY_OK) return ok.status;
        steps.clear();
        for (auto progress = sized<evenly_progress>(); progress.done == 0;
             steps.push_back(progress))
            if (evenly_selection_step(handle, parallel, &progress, &ok) != EVENLY_OK)
                return ok.status;
        rows.resize(summary().kept);
        return evenly_selection_rows(handle, rows.data(), &ok);
    }

    Rows choose(int64_t keep, const evenly_parallel *parallel = nullptr) {
        ok(attempt(keep, parallel));
        REQUIRE(static_cast<int64_t>(std::set<int64_t>(rows.begin(), rows.end()).size()) == keep);
        return rows;
    }

    template <class Holds> int64_t kept_where(Holds holds) const {
        return std::count_if(rows.begin(), rows.end(), holds);
    }
    int64_t kept_below(int64_t end) const {
        return kept_where([=](int64_t row) { return row < end; });
    }
    int64_t kept_of(int32_t label) const {
        return kept_where([&](int64_t row) { return table.labels[row] == label; });
    }

    evenly_selection_summary summary() {
        auto result = sized<evenly_selection_summary>();
        ok(evenly_selection_describe(handle, &result, &ok));
        return result;
    }

    Values probabilities() {
        Values out(table.rows);
        ok(evenly_selection_probabilities(handle, out.data(), &ok));
        return out;
    }

    Explained explained() {
        const size_t count = rows.size();
        Explained out{Rows(count),   Values(count),     Values(count),
                      Values(count), Values(2 * count), std::vector<int32_t>(2 * count)};
        const evenly_explanation wanted = {sizeof wanted,      2,
                                           out.order.data(),   out.stands_for.data(),
                                           out.weight.data(),  out.rarity.data(),
                                           out.columns.data(), out.deviations.data()};
        ok(evenly_selection_explain(handle, &wanted, &ok));
        return out;
    }
};

// Tight clusters of these sizes, 10 apart in the first column, with their numbers for labels.
inline Table clusters(const std::vector<int64_t> &sizes, int64_t columns = 2) {
    Classes labels;
    for (size_t c = 0; c < sizes.size(); ++c)
        labels.insert(labels.end(), sizes[c], static_cast<int32_t>(c));
    Table table = normal_table(static_cast<int64_t>(labels.size()), columns, 3);
    for (int64_t i = 0; i < table.rows; ++i) {
        for (int64_t j = 0; j < columns; ++j) table(i, j) *= 0.3;
        table(i, 0) += 10 * labels[i];
    }
    table.labels = labels;
    return table;
}

inline Table unlabelled(Table table) {
    table.labels.clear();
    return table;
}

inline Table rows_of(const Table &table, const Rows &rows) {
    Table some(static_cast<int64_t>(rows.size()), table.columns,
               [&](int64_t i, int64_t j) { return table(rows[i], j); });
    for (size_t i = 0; i < rows.size() && !table.labels.empty(); ++i)
        some.labels.push_back(table.labels[rows[i]]);
    return some;
}

// Normal columns, with the first `count` rows `deviations` out in column 3.
inline Table with_far_rows(int64_t rows, int64_t columns, int64_t count, double deviations) {
    Table table = normal_table(rows, columns, columns);
    for (int64_t i = 0; i < count; ++i) table(i, 3) += deviations;
    return table;
}

inline double distance(const Table &table, int64_t a, int64_t b) {
    double sum = 0;
    for (int64_t j = 0; j < table.columns; ++j) sum += std::pow(table(a, j) - table(b, j), 2);
    return std::sqrt(sum);
}

// The place among `kept` of the one nearest to a row.
inline size_t nearest(const Table &table, int64_t row, const Rows &kept) {
    const auto nearer = [&](int64_t a, int64_t b) {
        return distance(table, row, a) < distance(table, row, b);
    };
    return std::min_element(kept.begin(), kept.end(), nearer) - kept.begin();
}

} // namespace testing
