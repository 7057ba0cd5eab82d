// Tables of numbers, categories and times; table.h explains each part. Include evenly.hpp, not this
// file.
#ifndef EVENLY_CPP_TABLE_HPP
#define EVENLY_CPP_TABLE_HPP

#include "matrix.hpp"

namespace evenly {
inline namespace v1 {

// The values of one column or, from Arrow, of several. Copies share them.
class Column {
  public:
    // These borrow. `owner` is kept for as long as the values are in use.
    Column(const evenly_source &view, std::shared_ptr<const void> owner = {})
        : kind(view.kind), source_(view), owner_(std::move(owner)) {
        if (view.name != nullptr) name = view.name;
    }
    // An ArrowSchema, and `count` of ArrowArray. Record batches give a column for each child.
    template <class Schema, class Array>
    static Column arrow(const Schema &schema, const Array *chunks, int64_t count = 1,
                        std::shared_ptr<const void> owner = {}) {
        return {{nullptr, EVENLY_SOURCE_ARROW, EVENLY_KIND_AUTO, chunks, count, sizeof(Array),
                 nullptr, 0, &schema},
                std::move(owner)};
    }

    // These hold their values. NaN and empty text are gaps.
    Column(std::string title, std::vector<double> values)
        : Column(std::move(title), EVENLY_SOURCE_FLOAT64, std::move(values)) {}
    Column(std::string title, std::vector<float> values)
        : Column(std::move(title), EVENLY_SOURCE_FLOAT32, std::move(values)) {}
    Column(std::string title, std::vector<int64_t> values)
        : Column(std::move(title), EVENLY_SOURCE_INT64, std::move(values)) {}
    Column(std::string title, std::vector<std::string> values) : name(std::move(title)) {
        hold_text(std::move(values), {});
    }
    // Times, since 1970 in UTC.
    static Column seconds(std::string title, std::vector<double> values) {
        return {std::move(title), EVENLY_SOURCE_SECONDS, std::move(values)};
    }
    // For each row a place in `values`, or -1 for a gap.
    static Column coded(std::string title, std::vector<std::string> values,
                        std::vector<int32_t> codes) {
        Column column(evenly_source{});
        column.name = std::move(title);
        if (codes.empty()) values.clear();
        column.hold_text(std::move(values), std::move(codes));
        return column;
    }

    // It points into this column.
    evenly_source source() const {
        evenly_source view = source_;
        view.name = name ? name->c_str() : nullptr;
        view.kind = kind;
        return view;
    }

    std::optional<std::string> name; // give all of a table's columns one, or none
    int32_t kind = EVENLY_KIND_AUTO;

  private:
    template <class T>
    Column(std::string title, int32_t type, std::vector<T> values) : name(std::move(title)) {
        const auto held = std::make_shared<const std::vector<T>>(std::move(values));
        point_to(type, held->data(), held->size());
        owner_ = held;
    }

    void hold_text(std::vector<std::string> values, std::vector<int32_t> codes) {
        struct Text {
            std::vector<std::string> values;
            std::vector<int32_t> codes;
            detail::CStrings pointers{values};
        };
        const std::shared_ptr<const Text> held(new Text{std::move(values), std::move(codes)});
        point_to(EVENLY_SOURCE_TEXT, held->pointers.get(), held->values.size());
        source_.codes = held->codes.empty() ? nullptr : held->codes.data();
        source_.rows = static_cast<int64_t>(held->codes.size());
        owner_ = held;
    }

    template <class T> void point_to(int32_t type, const T *values, size_t count) {
        source_.type = type;
        source_.values = values;
        source_.count = static_cast<int64_t>(count);
        source_.stride = sizeof(T);
    }

    evenly_source source_{};
    std::shared_ptr<const void> owner_;
};

struct Role {
    std::string column;
    int32_t kind;
};

struct TableOptions {
    std::vector<Role> roles = {};
    bool only_roles = false;
    std::vector<std::string> missing_values = {};
    // A model's or a collector's `columns()`, or a table's `column_set()`. The table then has those
    // features, with their kinds and missing values.
    ColumnSet like = {};
    std::string owner = "the table"; // for messages
};

// As a Matrix it is its features. Copies are cheap, and threads may share them.
//
// A call that has features of its own, such as a model's, reads the columns again as those, unless
// the table was made `like` them.
class Table : public Matrix {
  public:
    explicit Table(std::vector<Column> sources, TableOptions options = {})
        : Table(std::make_shared<const State>(std::move(sources), std::move(options))) {}

    int32_t all_columns() const { return state_->info.columns; }
    // For each feature, its number among all columns.
    std::vector<int32_t> places() const {
        return {state_->info.places, state_->info.places + columns};
    }

    // These two count all columns, features or not.
    evenly_table_column column(int32_t number) const {
        return detail::output<evenly_table_column>(evenly_table_describe_column, table(), number);
    }
    // None where the source has no value.
    std::optional<std::string> cell(int64_t row, int32_t number) const {
        for (std::string text(64, '\0');; text.resize(2 * text.size())) {
            evenly_error error;
            int64_t length = 0;
            const evenly_status status =
                evenly_table_cell(table(), row, number, text.data(), text.size(), &length, &error);
            if (status == EVENLY_SHORT_BUFFER) continue;
            if (status != EVENLY_OK) throw Error(error);
            if (length < 0) return {};
            return text.substr(0, static_cast<size_t>(length));
        }
    }

    // What a user should be told, such as why a column was left out.
    std::vector<std::string> notes() const {
        std::vector<std::string> messages;
        for (int32_t number = 0; number < all_columns(); ++number)
            if (const evenly_table_column told = column(number); told.note != EVENLY_NOTE_NONE)
                messages.emplace_back(told.message);
        return messages;
    }

    // The features' values, row after row.
    std::vector<double> read(int64_t first_row, int64_t count) const {
        return state_->read(first_row, count);
    }

  private:
    struct State final : detail::TableState {
        State(std::vector<Column> given, TableOptions chosen)
            : sources(std::move(given)), options(std::move(chosen)) {
            std::vector<evenly_source> views;
            views.reserve(sources.size());
            for (const Column &source : sources) views.push_back(source.source());
            std::vector<evenly_role> roles;
            for (const Role &role : options.roles)
                roles.push_back({role.column.c_str(), role.kind});
            const detail::CStrings markers(options.missing_values);
            const detail::Like &like = options.like.origin;
            const evenly_table_options all = {
                sizeof all,           options.only_roles,
                roles.data(),         static_cast<int64_t>(roles.size()),
                markers.get(),        static_cast<int64_t>(options.missing_values.size()),
                like.model.get(),     like.table.get(),
                like.collector.get(), options.owner.c_str()};
            const auto count = static_cast<int64_t>(views.size());
            memory = {detail::Memory(evenly_table_size, views.data(), count, &all),
                      evenly_table_init, views.data(), count, &all};
            while (detail::output<evenly_progress>(evenly_table_step, memory.get()).done == 0)
                continue;
            info = detail::output<evenly_table_info>(evenly_table_describe, memory.get());
        }

        const evenly_table *handle() const override { return memory.get(); }

        std::vector<double> read(int64_t first_row, int64_t count) const override {
            auto values = detail::room<double>(count, info.rows.columns);
            detail::call(evenly_table_read, handle(), first_row, count, values.data());
            return values;
        }

        std::optional<Matrix> read_as(const ColumnSet &wanted) const override {
            if (wanted.origin == options.like.origin || wanted.origin.table.get() == handle())
                return {};
            TableOptions again = options;
            again.like = wanted;
            return Table(sources, std::move(again));
        }

        std::vector<Column> sources;
        TableOptions options;
        detail::Handle<evenly_table> memory;
        evenly_table_info info{};
    };

    explicit Table(const std::shared_ptr<const State> &state)
        : Matrix(state->info.rows, state->info.names, state), state_(state) {}

    std::shared_ptr<const State> state_;
};

} // namespace v1
} // namespace evenly

#endif
