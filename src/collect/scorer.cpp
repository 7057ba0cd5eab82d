#include "collect/scorer.hpp"

#include "model/model.hpp"

namespace evenly {

Scorer Scorer::layout(Arena &arena, int64_t classes, int64_t scratch) {
    const int64_t labelled_rows = classes > 0 ? chunk_rows : 0;
    Scorer scorer;
    scorer.log_density_ = arena.take<double>(chunk_rows);
    scorer.weight_density_ = arena.take<double>(labelled_rows);
    scorer.known_labels_ = arena.take<int32_t>(labelled_rows);
    scorer.scratch_ = arena.take<uint8_t>(scratch);
    return scorer;
}

void Scorer::use(const Model &next) {
    model = &next;
    profile = {log_density_quantiles(next), describe(next).calibration_rows};
}

bool Scorer::is_new_class(int32_t label) const {
    return !known_labels_.empty() && std::isinf(log_class_share(*model, label));
}

// The model refuses a class that it never saw, so such a row is scored as another and overruled.
Status Scorer::score(const MatrixView &rows, Labels labels, Error *error) {
    if (model == nullptr) return EVENLY_OK;
    int32_t stand_in = 0;
    for (int64_t i = 0; i < labels.size; ++i) {
        const bool is_new = is_new_class(labels[i]);
        while (is_new && stand_in + 1 < model->parts.classes() && is_new_class(stand_in))
            ++stand_in;
        known_labels_[i] = is_new ? stand_in : labels[i];
    }
    RowResults results;
    results.log_density = log_density_.first(rows.rows);
    results.weight_density = weight_density_.first(labels.size);
    return evaluate(*model, rows, known_labels_.first(labels.size), Parallel(), scratch_, results,
                    error);
}

Scored Scorer::scored(int64_t i, int32_t label) const {
    if (model == nullptr) return {std::nan(""), 0, label};
    if (known_labels_.empty()) return {log_density_[i]};
    if (known_labels_[i] != label) return {-HUGE_VAL, 0, label, true};
    return {log_density_[i], weight_density_[i], label};
}

} // namespace evenly
