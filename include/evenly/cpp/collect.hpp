// Choosing the rows of a stream to keep. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_COLLECT_HPP
#define EVENLY_CPP_COLLECT_HPP

#include <string_view>

#include "fit.hpp"
#include "table.hpp"

namespace evenly {
inline namespace v1 {

// The rows that a collector will be offered. collect.h explains each member; only the first is
// needed.
struct Stream {
    int32_t columns = 0;
    std::vector<int32_t> kinds = {};
    std::optional<double> gap_value = {};
    std::vector<std::string> column_names = {};
    Classes classes = {};
    std::optional<Table> table = {};

    // Rows with the features of this table. Its own rows are not offered.
    static Stream like(const Table &table) {
        Stream stream = {static_cast<int32_t>(table.columns)};
        stream.table = table;
        return stream;
    }
};

// Decides which rows to keep; the host stores them. It keeps a fixed model alive.
class Collector {
  public:
    explicit Collector(const Model &model, const CollectorOptions &options = {})
        : model_(model), collector_(detail::Memory(evenly_collector_size, model.handle(), &options),
                                    evenly_collector_init, model.handle(), &options) {}

    // With no model, and under rare unless the options say cover: `step` then fits models.
    explicit Collector(int32_t columns, const CollectorOptions &options = {},
                       const FitOptions &fitting = {})
        : collector_(detail::Memory(evenly_collector_cold_size, columns, &options, &fitting),
                     evenly_collector_cold_init, columns, &options, &fitting) {}

    // The same, for rows with the features of this table. Its own rows are not offered.
    explicit Collector(const Table &like, const CollectorOptions &options = {},
                       const FitOptions &fitting = {})
        : Collector(static_cast<int32_t>(like.columns), options, with_table(fitting, like)) {}

    // Under cover. It needs no steps, and links no code for fitting.
    static Collector cover(const Stream &stream, const CollectorOptions &options = {}) {
        const detail::CStrings columns(stream.column_names), classes(stream.classes.names);
        detail::optional<std::string>(stream.columns, stream.column_names, "column_names");
        detail::optional<std::string>(stream.classes.count, stream.classes.names, "classes.names");
        const evenly_stream rows = {
            sizeof rows,
            stream.columns,
            detail::optional<int32_t>(stream.columns, stream.kinds, "kinds"),
            stream.gap_value ? &*stream.gap_value : nullptr,
            stream.table ? stream.table->table() : nullptr,
            columns.get(),
            classes.get(),
            stream.classes.count};
        return {std::nullopt, Handle(detail::Memory(evenly_collector_cover_size, &rows, &options),
                                     evenly_collector_cover_init, &rows, &options)};
    }

    // Goes on from a saved state, with the model that it was saved with.
    static Collector load(Bytes state, const Model &model) {
        detail::Memory memory(evenly_collector_load_size, model.handle(), state.data, state.size);
        return {std::optional(model), Handle(std::move(memory), evenly_collector_load,
                                             model.handle(), state.data, state.size)};
    }

    // The same, for any state saved without a fixed model.
    static Collector load(Bytes state) {
        detail::Memory memory(evenly_collector_cold_load_size, state.data, state.size);
        return {std::nullopt,
                Handle(std::move(memory), evenly_collector_cold_load, state.data, state.size)};
    }

    // The same, for a state of cover without models. It links no code for fitting.
    static Collector load_cover(Bytes state) {
        detail::Memory memory(evenly_collector_cover_load_size, state.data, state.size);
        return {std::nullopt,
                Handle(std::move(memory), evenly_collector_cover_load, state.data, state.size)};
    }

    // One decision for each of the next rows. After a failure none of them was offered. Named
    // columns are found by name. Without a model, a label is its class's number, or as text its
    // name.
    std::vector<evenly_decision> offer(const Matrix &rows, const Labels &labels = {}) {
        const Labels numbered = number(labels);
        const Matrix used = arrange(rows);
        auto decisions = detail::room<evenly_decision>(rows.rows);
        detail::call(evenly_collector_offer, handle(), &used, numbered.data(rows.rows),
                     decisions.data());
        return decisions;
    }

    struct Kept {
        std::vector<int64_t> rows;  // their numbers in the stream
        std::vector<int64_t> slots; // -1 with a rate
        std::vector<double> probabilities;
    };

    // The rows that the latest decisions keep, in order. With `before` or `window`, some may have
    // come in earlier batches.
    Kept kept(Span<evenly_decision> decisions) const {
        int64_t count = 0;
        for (int64_t i = 0; i < decisions.size(); ++i) count += decisions.data()[i].keep;
        Kept list{detail::room<int64_t>(count), detail::room<int64_t>(count),
                  detail::room<double>(count)};
        detail::call(evenly_collector_kept, handle(), decisions.data(), decisions.size(), count,
                     list.rows.data(), list.slots.data(), list.probabilities.data());
        return list;
    }

    // Does a bounded piece of a cold start's fit, if one is due or under way.
    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_collector_step, handle(), parallel);
    }

    evenly_collector_info info() const {
        return detail::output<evenly_collector_info>(evenly_collector_describe, handle());
    }

    // What a Table of its next rows should be like.
    ColumnSet columns() const {
        if (model_) return model_->columns();
        const int32_t count = info().columns;
        ColumnSet set = {count, names(evenly_collector_column_name, count), "the collector"};
        set.origin.collector = collector_.shared();
        return set;
    }

    Classes classes() const {
        if (model_) return model_->classes();
        const int32_t count = info().classes;
        return {count, names(evenly_collector_class_name, count)};
    }

    // For each of a reservoir's slots in use.
    struct Held {
        std::vector<int64_t> rows;         // its row's number in the stream
        std::vector<double> probabilities; // that this row is held now
    };

    Held read() const {
        const evenly_collector_info now = info();
        const int64_t kept = std::min(now.kept, now.slots);
        Held held{detail::room<int64_t>(kept), detail::room<double>(kept)};
        detail::call(evenly_collector_read, handle(), kept, held.rows.data(),
                     held.probabilities.data());
        return held;
    }

    // A copy of the model in use.
    Model model() const {
        return Model::copy_of(
            detail::output<const evenly_model *>(evenly_collector_model, handle()));
    }

    std::string save() const {
        std::string bytes(detail::output<size_t>(evenly_collector_save_size, handle()), '\0');
        detail::call(evenly_collector_save, handle(), bytes.data(), bytes.size());
        return bytes;
    }

    // The same, with bytes of your own under the same checksum. `describe_state` finds them.
    std::string save(Bytes attachment) const {
        std::string bytes(
            detail::output<size_t>(evenly_collector_attach_size, handle(), attachment.size), '\0');
        detail::call(evenly_collector_attach, handle(), attachment.data, attachment.size,
                     bytes.data(), bytes.size());
        return bytes;
    }

    // For a loop that must not allocate: pass it to evenly_collector_offer.
    evenly_collector *handle() const { return collector_.get(); }

  private:
    using Handle = detail::Handle<evenly_collector>;

    Collector(std::optional<Model> model, Handle collector)
        : model_(std::move(model)), collector_(std::move(collector)) {}

    static FitOptions with_table(FitOptions fitting, const Table &like) {
        fitting.table = like.table();
        return fitting;
    }

    std::vector<std::string> names(const char *(*name_of)(const evenly_collector *, int32_t),
                                   int32_t count) const {
        std::vector<std::string> all;
        for (int32_t i = 0; i < count; ++i)
            if (const char *name = name_of(handle(), i)) all.emplace_back(name);
        return all;
    }

    Matrix arrange(const Matrix &rows) const {
        if (model_) return model_->arrange(rows);
        const ColumnSet own = columns();
        return rows.table() != nullptr || !own.names.empty() ? rows.arranged(own) : rows;
    }

    Labels number(const Labels &labels) const {
        if (model_) return model_->number(labels);
        Classes known = labels.are_text() ? classes() : Classes{info().classes};
        known.count = std::max(known.count, 1);
        return labels.among(known);
    }

    std::optional<Model> model_;
    Handle collector_;
};

struct StateInfo {
    bool needs_model;
    int64_t slots;               // 0 with a rate
    std::string_view attachment; // points into the state's bytes
};

inline StateInfo describe_state(Bytes state) {
    const auto info =
        detail::output<evenly_state_info>(evenly_state_describe, state.data, state.size);
    return {info.needs_model != 0,
            info.slots,
            {static_cast<const char *>(info.attachment), info.attachment_size}};
}

// Chooses `keep` of the rows in several saved reservoirs, or all if they hold no more. An error's
// `row` is the place of the state at fault.
inline std::vector<evenly_merged_row> merge(const std::vector<Bytes> &states, int64_t keep,
                                            uint64_t seed = 0) {
    std::vector<evenly_saved_state> saved;
    saved.reserve(states.size());
    for (const Bytes &state : states) saved.push_back({state.data, state.size});
    const auto count = static_cast<int64_t>(saved.size());
    const detail::Memory memory(evenly_merge_size, saved.data(), count, keep);
    int64_t slots = 0;
    for (const Bytes &state : states) slots += describe_state(state).slots;
    const int64_t most = std::min(keep, slots);
    auto rows = detail::room<evenly_merged_row>(most);
    rows.resize(static_cast<size_t>(detail::output<int64_t>(
        evenly_merge, saved.data(), count, most, seed, memory.data(), memory.size(), rows.data())));
    return rows;
}

} // namespace v1
} // namespace evenly

#endif
