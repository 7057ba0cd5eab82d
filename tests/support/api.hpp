// The C ABI with owned buffers, for tests. Each buffer has exactly the stated size and an odd
// address.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

namespace testing {

using Values = std::vector<double>;
using Classes = std::vector<int32_t>;

class Buffer {
  public:
    Buffer() = default;
    explicit Buffer(size_t count) : size(count), bytes_(new uint8_t[count + 1]) {
        std::memset(bytes_.get(), 0xff, count + 1); // as floats these are NaN
    }
    uint8_t *data() const { return bytes_.get() + 1; }

    size_t size = 0;

  private:
    std::unique_ptr<uint8_t[]> bytes_;
};

// Stands for an `evenly_error *`; `ok(status)` then requires success and shows the message if not.
struct Checked : evenly_error {
    Checked() : evenly_error{} {}
    void operator()(evenly_status returned) const {
        REQUIRE_MESSAGE(returned == EVENLY_OK, std::string(message));
    }
    bool says(const char *words) const { return std::strstr(message, words) != nullptr; }
};

template <class T> T sized() {
    T result{};
    result.struct_size = sizeof result;
    return result;
}

struct Table {
    int64_t rows = 0;
    int64_t columns = 0;
    Values values;
    Classes labels;
    const evenly_table *typed = nullptr; // of these values; see typed.hpp

    Table(int64_t row_count, int64_t column_count)
        : rows(row_count), columns(column_count), values(rows * columns) {}
    template <class Cell>
    Table(int64_t row_count, int64_t column_count, Cell cell) : Table(row_count, column_count) {
        for (int64_t i = 0; i < rows; ++i)
            for (int64_t j = 0; j < columns; ++j) (*this)(i, j) = cell(i, j);
    }

    double &operator()(int64_t i, int64_t j) { return values[i * columns + j]; }
    double operator()(int64_t i, int64_t j) const { return values[i * columns + j]; }
    evenly_matrix matrix() const {
        auto info = sized<evenly_table_info>();
        info.rows = evenly_matrix_f64(values.data(), rows, columns);
        if (typed != nullptr) REQUIRE(evenly_table_describe(typed, &info, nullptr) == EVENLY_OK);
        return info.rows;
    }
    const int32_t *label_data() const { return labels.empty() ? nullptr : labels.data(); }
};

inline Table normal_table(int64_t rows, int64_t columns, uint64_t seed = 0) {
    const evenly::Random random(seed);
    return {rows, columns, [&](int64_t i, int64_t j) { return random.normal(i * columns + j); }};
}

// A curved cloud, which only a trained flow fits.
inline Table banana(int64_t rows, int64_t columns = 2, int32_t classes = 0) {
    Table table = normal_table(rows, columns, 7);
    for (int64_t i = 0; i < rows; ++i) {
        table(i, 1) = 0.5 * table(i, 1) + 0.5 * table(i, 0) * table(i, 0);
        if (classes == 0) continue;
        table.labels.push_back(static_cast<int32_t>(i % classes));
        table(i, 0) += table.labels[i] % 3;
    }
    return table;
}

inline evenly_fit_options small_flow(int32_t max_epochs = 5) {
    evenly_fit_options options;
    evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof options, &options, nullptr);
    options.layers = 2;
    options.hidden = 16;
    options.max_epochs = max_epochs;
    return options;
}

struct Model {
    Buffer memory;
    const evenly_model *handle = nullptr;
    Checked ok;

    static Model load(const std::vector<uint8_t> &bytes,
                      const evenly_load_options *options = nullptr) {
        Model m;
        size_t size = 0;
        m.ok(evenly_model_load_size(bytes.data(), bytes.size(), options, &size, &m.ok));
        m.memory = Buffer(size);
        m.ok(evenly_model_load(bytes.data(), bytes.size(), options, m.memory.data(), size,
                               &m.handle, &m.ok));
        return m;
    }

    Buffer scratch(int32_t threads = 1) {
        size_t size = 0;
        ok(evenly_model_scratch_size(handle, threads, &size, &ok));
        return Buffer(size);
    }

    evenly_model_info info() {
        auto result = sized<evenly_model_info>();
        ok(evenly_model_describe(handle, &result, &ok));
        return result;
    }

    std::vector<uint8_t> save() {
        size_t size = 0;
        ok(evenly_model_save_size(handle, &size, &ok));
        std::vector<uint8_t> bytes(size);
        ok(evenly_model_save(handle, bytes.data(), size, &ok));
        return bytes;
    }

    Values score(const evenly_matrix &rows, const int32_t *labels,
                 const evenly_parallel *parallel = nullptr) {
        const Buffer work =
            scratch(parallel != nullptr ? static_cast<int32_t>(parallel->threads) : 1);
        Values out(rows.rows);
        ok(evenly_model_score(handle, &rows, labels, parallel, work.data(), work.size, out.data(),
                              &ok));
        return out;
    }
    Values score(const Table &table) { return score(table.matrix(), table.label_data()); }

    Values weigh(const Table &table) {
        const Buffer work = scratch();
        const evenly_matrix rows = table.matrix();
        Values out(table.rows);
        ok(evenly_model_weigh(handle, &rows, table.label_data(), nullptr, work.data(), work.size,
                              out.data(), nullptr, &ok));
        return out;
    }

    Table transform(const Table &table) {
        const Buffer work = scratch();
        const evenly_matrix rows = table.matrix();
        Table out(table.rows, info().dimensions);
        out.labels = table.labels;
        ok(evenly_model_transform(handle, &rows, nullptr, work.data(), work.size, out.values.data(),
                                  &ok));
        return out;
    }
};

struct Fitted : Model {
    evenly_fit *fit = nullptr;
    int64_t rows = 0;
    int64_t steps = 0;

    Fitted() = default;
    Fitted(const Table &table, const evenly_fit_options &options,
           const evenly_weight_options *weighing = nullptr,
           const evenly_parallel *parallel = nullptr) {
        ok(start(table, options, weighing));
        ok(run(parallel));
    }

    evenly_status start(const Table &table, const evenly_fit_options &options,
                        const evenly_weight_options *weighing = nullptr) {
        const evenly_matrix matrix = table.matrix();
        size_t size = 0;
        rows = table.rows;
        if (evenly_fit_size(&matrix, table.label_data(), &options, &size, &ok) != EVENLY_OK)
            return ok.status;
        memory = Buffer(size);
        return evenly_fit_init(&matrix, table.label_data(), &options, weighing, memory.data(), size,
                               &fit, &ok);
    }

    static Fitted calibrated(const Model &model, const Table &table,
                             const evenly_weight_options *weighing = nullptr) {
        Fitted f;
        const evenly_matrix matrix = table.matrix();
        size_t size = 0;
        f.rows = table.rows;
        f.ok(evenly_calibrate_size(model.handle, table.rows, 1, &size, &f.ok));
        f.memory = Buffer(size);
        f.ok(evenly_calibrate_init(model.handle, &matrix, table.label_data(), weighing, 1,
                                   f.memory.data(), size, &f.fit, &f.ok));
        f.ok(f.run());
        return f;
    }

    evenly_status run(const evenly_parallel *parallel = nullptr) {
        for (auto progress = sized<evenly_progress>(); progress.done == 0; ++steps)
            if (evenly_fit_step(fit, parallel, &progress, &ok) != EVENLY_OK) return ok.status;
        return evenly_fit_model(fit, &handle, &ok);
    }

    evenly_fit_summary summary() {
        auto result = sized<evenly_fit_summary>();
        ok(evenly_fit_describe(fit, &result, &ok));
        return result;
    }

    Values log_density(int32_t out_of_fold = 0) {
        Values out(rows);
        ok(evenly_fit_weights(fit, out_of_fold, out.data(), nullptr, nullptr, &ok));
        return out;
    }

    Values weights(int32_t out_of_fold = 0) {
        Values out(rows);
        ok(evenly_fit_weights(fit, out_of_fold, nullptr, out.data(), nullptr, &ok));
        return out;
    }

    std::vector<uint8_t> roles() {
        std::vector<uint8_t> out(rows);
        ok(evenly_fit_row_roles(fit, out.data(), &ok));
        return out;
    }

    bool warns(uint32_t flag, const char *words = "") const {
        const char *text = evenly_fit_warning_text(fit, flag);
        return text != nullptr && std::strstr(text, words) != nullptr;
    }
};

// A parallel-for that runs its tasks backwards on the calling thread.
inline evenly_parallel backwards(int64_t threads) {
    const auto run = [](void * /*context*/, int32_t count, evenly_task task, void *argument) {
        while (count > 0) task(argument, --count);
    };
    return {run, nullptr, threads};
}

inline double mean(const Values &values) {
    double sum = 0;
    for (const double value : values) sum += value;
    return sum / static_cast<double>(values.size());
}

} // namespace testing
