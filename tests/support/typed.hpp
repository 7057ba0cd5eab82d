// The library's table with owned buffers, for tests.
#pragma once

#include <cmath>

#include "support/api.hpp"

namespace testing {

using Sources = std::vector<evenly_source>;
using Texts = std::vector<const char *>;

constexpr int32_t number = EVENLY_KIND_NUMBER, category = EVENLY_KIND_CATEGORY,
                  moment = EVENLY_KIND_TIME, unused = EVENLY_KIND_UNUSED;

inline evenly_source source(const char *name, const Texts &cells) {
    return evenly_source_text(name, cells.data(), static_cast<int64_t>(cells.size()));
}
inline evenly_source source(const char *name, const Values &cells) {
    return evenly_source_f64(name, cells.data(), static_cast<int64_t>(cells.size()));
}

// Set its fields, and then call build().
struct Typed {
    evenly_table_options options = sized<evenly_table_options>();
    std::vector<evenly_role> roles;
    Texts missing;

    Buffer memory;
    evenly_table *handle = nullptr;
    int64_t steps = 0;
    Checked ok;

    Typed() = default;
    explicit Typed(const Sources &sources) { ok(build(sources)); }
    // Gives `table` these kinds. Its columns are named "a", "b" and so on.
    Typed(Table &table, const Classes &kinds) {
        static const char names[] =
            "a\0b\0c\0d\0e\0f\0g\0h\0i\0j\0k\0l\0m\0n\0o\0p\0q\0r\0s\0t\0u\0v";
        Sources sources;
        for (int64_t j = 0; j < table.columns; ++j)
            sources.push_back({names + 2 * j, EVENLY_SOURCE_FLOAT64, kinds[j], &table.values[j],
                               table.rows, 8 * table.columns, nullptr, 0, nullptr});
        ok(build(sources));
        table.typed = handle;
    }

    evenly_status build(const Sources &sources) {
        options.roles = roles.data();
        options.role_count = static_cast<int64_t>(roles.size());
        options.missing_values = missing.data();
        options.missing_count = static_cast<int64_t>(missing.size());
        const auto count = static_cast<int64_t>(sources.size());
        size_t size = 0;
        if (evenly_table_size(sources.data(), count, &options, &size, &ok) != 0) return ok.status;
        memory = Buffer(size);
        if (evenly_table_init(sources.data(), count, &options, memory.data(), size, &handle, &ok) !=
            0)
            return ok.status;
        for (auto progress = sized<evenly_progress>(); progress.done == 0; ++steps)
            if (evenly_table_step(handle, &progress, &ok) != EVENLY_OK) return ok.status;
        return EVENLY_OK;
    }

    evenly_table_info info() {
        auto result = sized<evenly_table_info>();
        ok(evenly_table_describe(handle, &result, &ok));
        return result;
    }

    evenly_table_column column(int32_t place) {
        auto result = sized<evenly_table_column>();
        ok(evenly_table_describe_column(handle, place, &result, &ok));
        return result;
    }

    Table read() {
        const evenly_matrix shape = info().rows;
        Table out(shape.rows, shape.columns);
        ok(evenly_table_read(handle, 0, out.rows, out.values.data(), &ok));
        return out;
    }

    // "(none)" where the source has no value.
    std::string cell(int64_t row, int32_t place) {
        char text[64];
        int64_t length = 0;
        ok(evenly_table_cell(handle, row, place, text, sizeof text, &length, &ok));
        return length < 0 ? "(none)" : std::string(text, length);
    }
};

} // namespace testing
