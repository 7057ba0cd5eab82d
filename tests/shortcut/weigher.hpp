// A weighing in memory of exactly the stated size, and rows with a known shortcut.
#pragma once

#include "support/api.hpp"

namespace testing {

struct Recipe {
    int32_t classes = 2;
    double agreement = 0.95; // of the trait with the class
    double signal = 2;       // how far each class's own column is raised, in standard deviations
    double trait = 8;        // the same for the trait's column
    double wrong = 0;        // the share of wrong labels
    uint64_t seed = 0;
};

// Column c is raised for class c, and column `classes` + c for its trait. Two more are noise.
struct Marked : Table {
    Classes truth, traits;

    explicit Marked(int64_t count, const Recipe &recipe = {})
        : Table(normal_table(count, 2 * recipe.classes + 2, recipe.seed)) {
        const evenly::Random random = evenly::Random(recipe.seed).stream(1);
        for (int64_t i = 0; i < count; ++i) {
            const auto own = static_cast<int32_t>(i % recipe.classes);
            const auto swapped = [&](int64_t draw, double chance) {
                if (random.uniform(draw) >= chance) return own;
                const int64_t shift = 1 + random.below(draw + 1, recipe.classes - 1);
                return static_cast<int32_t>((own + shift) % recipe.classes);
            };
            truth.push_back(own);
            traits.push_back(swapped(4 * i, 1 - recipe.agreement));
            labels.push_back(swapped(4 * i + 2, recipe.wrong));
            (*this)(i, own) += recipe.signal;
            (*this)(i, recipe.classes + traits[i]) += recipe.trait;
        }
    }
};

// Set its fields, and then call run().
struct Weigher {
    evenly_matrix rows;
    evenly_weighing_data data = sized<evenly_weighing_data>();
    evenly_weighing_options options{};
    evenly_fit_options fit = small_flow();
    const evenly_parallel *parallel = nullptr;

    Checked ok;
    Buffer memory;
    evenly_weighing *handle = nullptr;
    Values weights;
    evenly_weight_summary summary = sized<evenly_weight_summary>();

    explicit Weigher(const Table &table, int32_t method = EVENLY_WEIGH_SHORTCUT)
        : rows(table.matrix()), weights(table.rows) {
        data.labels = table.label_data();
        ok(evenly_weighing_options_init(sizeof options, &options, &ok));
        options.method = method;
    }

    evenly_status start() {
        data.rows = &rows;
        size_t size = 0;
        if (evenly_weighing_size(&data, &options, &fit, &size, &ok) != 0) return ok.status;
        memory = Buffer(size);
        return evenly_weighing_init(&data, &options, &fit, nullptr, memory.data(), size, &handle,
                                    &ok);
    }

    evenly_status run() {
        if (start() != EVENLY_OK) return ok.status;
        for (auto progress = sized<evenly_progress>(); progress.done == 0;) {
            const double before = progress.fraction;
            if (evenly_weighing_step(handle, parallel, &progress, &ok) != 0) return ok.status;
            REQUIRE(progress.fraction >= before);
        }
        return evenly_weighing_weights(handle, weights.data(), &summary, &ok);
    }

    evenly_shortcut_summary shortcut() {
        auto found = sized<evenly_shortcut_summary>();
        ok(evenly_weighing_shortcut(handle, &found, &ok));
        return found;
    }

    // The share of the weight on the rows that `chosen(row)` picks.
    template <class Chosen> double share(const Chosen &chosen) const {
        double total = 0;
        for (int64_t i = 0; i < rows.rows; ++i) total += chosen(i) ? weights[i] : 0;
        return total / static_cast<double>(rows.rows);
    }
};

} // namespace testing
