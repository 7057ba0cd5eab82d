// The audit with owned buffers, and losses with a slice planted in them.
#pragma once

#include "support/typed.hpp"

namespace testing {

using Rows = std::vector<int64_t>;

// Set its fields, and then call run().
struct Auditor {
    Table table;
    Values losses;
    evenly_audit_data data = sized<evenly_audit_data>();
    evenly_audit_options options{};

    Buffer memory;
    evenly_audit *handle = nullptr;
    std::vector<evenly_progress> steps;
    Checked ok;

    Auditor(Table rows, Values values) : table(std::move(rows)), losses(std::move(values)) {
        ok(evenly_audit_options_init(sizeof options, &options, &ok));
    }

    evenly_status start() {
        const evenly_matrix matrix = table.matrix();
        evenly_audit_data given = data;
        given.rows = &matrix;
        given.losses = losses.data();
        given.loss_count = static_cast<int64_t>(losses.size());
        given.labels = table.label_data();
        size_t size = 0;
        if (evenly_audit_size(&given, &options, &size, &ok) != EVENLY_OK) return ok.status;
        memory = Buffer(size);
        return evenly_audit_init(&given, &options, memory.data(), size, &handle, &ok);
    }

    evenly_status attempt(const evenly_parallel *parallel = nullptr) {
        if (start() != EVENLY_OK) return ok.status;
        steps.clear();
        for (auto progress = sized<evenly_progress>(); progress.done == 0;
             steps.push_back(progress))
            if (evenly_audit_step(handle, parallel, &progress, &ok) != EVENLY_OK) return ok.status;
        return EVENLY_OK;
    }

    evenly_audit_summary run(const evenly_parallel *parallel = nullptr) {
        ok(attempt(parallel));
        auto summary = sized<evenly_audit_summary>();
        ok(evenly_audit_describe(handle, &summary, &ok));
        return summary;
    }

    evenly_slice slice(int32_t place = 0) {
        auto result = sized<evenly_slice>();
        ok(evenly_audit_slice(handle, place, &result, &ok));
        return result;
    }
    std::string text(int32_t place = 0) { return slice(place).text; }

    evenly_condition condition(int32_t place) {
        auto result = sized<evenly_condition>();
        ok(evenly_audit_condition(handle, 0, place, &result, &ok));
        return result;
    }

    Rows rows(int32_t place = 0) {
        Rows out(slice(place).rows);
        ok(evenly_audit_rows(handle, place, out.data(), &ok));
        return out;
    }

    Classes assigned() {
        Classes out(table.rows);
        ok(evenly_audit_assign(handle, out.data(), &ok));
        return out;
    }

    // The Jaccard index of a slice and the rows that `holds`.
    template <class Holds> double overlap(Holds holds, int32_t place = 0) {
        double both = 0, either = 0;
        for (const int64_t row : rows(place)) ++(holds(row) ? both : either);
        for (int64_t row = 0; row < table.rows; ++row) either += holds(row);
        return both / either;
    }
};

// 0-1 losses, with these chances of an error in the rows that `holds` and in the others.
template <class Holds>
Values errors(int64_t rows, Holds holds, double inside, double outside, uint64_t seed = 0) {
    const evenly::Random random = evenly::Random(seed).stream(1);
    Values losses(rows);
    for (int64_t i = 0; i < rows; ++i)
        losses[i] = random.uniform(i) < (holds(i) ? inside : outside);
    return losses;
}

// Whole numbers from 0 to 9.
inline Table digits(int64_t rows, int64_t columns, uint64_t seed = 0) {
    const evenly::Random random(seed);
    return {rows, columns, [&](int64_t i, int64_t j) {
                return static_cast<double>(random.below(i * columns + j, 10));
            }};
}

// Vectors of length 1 around 20 centres. Row i belongs to centre i % 20.
inline Table embeddings(int64_t rows) {
    constexpr int64_t width = 32;
    const Table centres = normal_table(20, width, 1);
    Table table = normal_table(rows, width, 2);
    for (int64_t i = 0; i < rows; ++i) {
        double squares = 0;
        for (int64_t j = 0; j < width; ++j) {
            table(i, j) = centres(i % 20, j) + 0.6 * table(i, j);
            squares += table(i, j) * table(i, j);
        }
        for (int64_t j = 0; j < width; ++j) table(i, j) /= std::sqrt(squares);
    }
    return table;
}

} // namespace testing
