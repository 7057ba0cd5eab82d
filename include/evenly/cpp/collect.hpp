// Keeping the rare rows of a stream. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_COLLECT_HPP
#define EVENLY_CPP_COLLECT_HPP

#include "fit.hpp"
#include "table.hpp"

namespace evenly {
inline namespace v1 {

// Decides which rows to keep; the host stores them. It keeps a fixed model alive.
class Collector {
  public:
    explicit Collector(const Model &model, const CollectorOptions &options = {})
        : model_(model), collector_(detail::Memory(evenly_collector_size, model.handle(), &options),
                                    evenly_collector_init, model.handle(), &options) {}

    // With no model: `step` fits them. Labels are then class numbers below `fitting.classes`.
    explicit Collector(int32_t columns, const CollectorOptions &options = {},
                       const FitOptions &fitting = {})
        : collector_(detail::Memory(evenly_collector_cold_size, columns, &options, &fitting),
                     evenly_collector_cold_init, columns, &options, &fitting) {}

    // The same, for rows with the features of this table. Its own rows are not offered.
    explicit Collector(const Table &like, const CollectorOptions &options = {},
                       const FitOptions &fitting = {})
        : Collector(static_cast<int32_t>(like.columns), options, with_table(fitting, like)) {}

    // Goes on from a saved state, with the model that it was saved with.
    static Collector load(Bytes state, const Model &model) {
        detail::Memory memory(evenly_collector_load_size, model.handle(), state.data, state.size);
        return {std::optional(model), Handle(std::move(memory), evenly_collector_load,
                                             model.handle(), state.data, state.size)};
    }

    // The same, for a state saved from a cold start.
    static Collector load(Bytes state) {
        detail::Memory memory(evenly_collector_cold_load_size, state.data, state.size);
        return {std::nullopt,
                Handle(std::move(memory), evenly_collector_cold_load, state.data, state.size)};
    }

    // One decision for each of the next rows. After a failure none of them was offered.
    std::vector<evenly_decision> offer(const Matrix &rows, const Labels &labels = {}) {
        const Labels classes =
            model_ ? model_->number(labels) : labels.among({std::max(info().classes, 1)});
        const Matrix used = model_                    ? model_->arrange(rows)
                            : rows.table() != nullptr ? rows.arranged(columns())
                                                      : rows;
        auto decisions = detail::room<evenly_decision>(rows.rows);
        detail::call(evenly_collector_offer, handle(), &used, classes.data(rows.rows),
                     decisions.data());
        return decisions;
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
        ColumnSet set = {info().columns, {}, "the collector"};
        set.origin.collector = collector_.shared();
        return set;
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

    std::optional<Model> model_;
    Handle collector_;
};

} // namespace v1
} // namespace evenly

#endif
