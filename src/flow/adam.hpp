// Adam, for parameters among which lie tables with a row of weights for each label.
//
// A label that is not in a batch has no gradient, so its weights only coast. Those moves are put
// off, and made as one when it next comes. An update thus costs the same for any number of labels.
#pragma once

#include "base/arena.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace evenly {

class Adam {
  public:
    // `parameters` and `labels` may be bounds.
    static Adam layout(Arena &arena, int64_t parameters, int64_t tables, int64_t labels);

    // To be filled before `start`, in rising order.
    Span<int64_t> table_starts() const { return table_starts_; }
    // Both arrays stay borrowed. All places and sizes are whole vectors. The learning rate rises
    // over the first `warm_up` updates.
    void start(const Kernels &kernels, Span<float> parameters, Span<float> gradient, int64_t labels,
               int64_t width, double warm_up);

    // For each label of a batch, before its weights are read: brings them up to date, and clears
    // their gradient.
    void admit(int32_t label);
    // The squared norm of those labels' gradient.
    double admitted_squares() const;
    // Either ends the batch.
    void update(const Parallel &parallel, double learning_rate, double gradient_scale);
    void skip();
    // Brings every label up to date. Call it before the learning rate changes.
    void settle();

  private:
    double rate(double update, double mean_decay) const;
    Span<float> row(Span<float> array, int64_t table_start, int32_t label) const {
        return array.slice(table_start + label * width_, width_);
    }
    void move(const AdamStep &step, int64_t first, int64_t count) const;
    void move_between_tables(const AdamStep &step, int64_t first, int64_t last) const;
    void catch_up(int32_t label);

    const Kernels *kernels_ = nullptr;
    Span<float> parameters_, gradient_, mean_, variance_;
    Span<int64_t> table_starts_;
    int64_t width_ = 0;
    double warm_up_ = 1;

    double learning_rate_ = 0; // of the last update
    int64_t updates_ = 0;
    Span<int64_t> updated_; // the updates that each label's weights have had; 0 before its first
    Span<uint8_t> is_admitted_;
    Span<int32_t> admitted_;
    int64_t admitted_count_ = 0;
};

} // namespace evenly
