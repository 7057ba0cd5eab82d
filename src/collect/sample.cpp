#include "collect/sample.hpp"

#include "evenly/collect.h"

namespace evenly {
namespace {

constexpr int64_t longest_wait = int64_t{1} << 20;

} // namespace

RowStore RowStore::layout(Arena &arena, int64_t capacity, int64_t columns, int64_t classes) {
    const Span<double> values = arena.take<double>(times(capacity, columns));
    const Span<int32_t> labels = arena.take<int32_t>(classes > 0 ? capacity : 0);
    return {capacity, columns, classes, 0, values, labels};
}

bool RowStore::copy_more(const RowStore &other, int64_t count) {
    for (const int64_t end = std::min(other.size, size + count); size < end; ++size) {
        std::copy_n(other.all_values.row(size, columns).data, columns,
                    all_values.row(size, columns).data);
        if (classes > 0) all_labels[size] = other.all_labels[size];
    }
    return size == other.size;
}

bool RowStore::valid(const Schema &schema) const {
    return is_count(size, capacity) && are_row_values(values(), schema) &&
           all_index(labels(), classes);
}

StreamSample StreamSample::layout(Arena &arena, int64_t capacity, int64_t columns, int64_t classes,
                                  Random random) {
    StreamSample sample;
    sample.random_ = random;
    sample.due_at_ = EVENLY_COLLECT_ROUND;
    sample.rows_ = RowStore::layout(arena, capacity, columns, classes);
    return sample;
}

// A flood of novel rows beside the usual ones stays out: a model that had learnt such junk would
// rank it as the rarest of the normal, and nothing would limit it. Once novel rows are the
// majority, the stream has moved, and they come in.
void StreamSample::offer(int64_t row, Span<const double> values, int32_t label, bool novel) {
    novel_share_ += ((novel ? 1 : 0) - novel_share_) / 256;
    if (novel_share_ < 1e-9) novel_share_ = 0;
    if (novel && within(novel_share_, 0.02, 0.5)) return;

    ++seen_;
    const int64_t slot = seen_ <= rows_.capacity ? rows_.size++ : random_.below(row, seen_);
    if (slot >= rows_.capacity) return;
    std::copy(values.begin(), values.end(), rows_.all_values.row(slot, rows_.columns).begin());
    if (rows_.classes > 0) rows_.all_labels[slot] = label;
}

// A stream that never settles doubles the wait each time. That bounds the work of fitting, and
// makes the sample span more of what the stream does.
bool StreamSample::note_change(int64_t row) {
    if (restarted_ > 0) {
        restarted_ = 2;
        return false;
    }
    const bool unsettled = row - start_row_ < 4 * wait_;
    wait_ = unsettled && wait_ > 0 ? std::min(2 * wait_, longest_wait) : shortest_wait();
    due_at_ = wait_;
    start_row_ = row;
    restarted_ = 1;
    seen_ = 0;
    rows_.size = 0;
    return true;
}

void StreamSample::note_new_model(int64_t row, bool mixed) {
    if (std::exchange(restarted_, 0) == 2 || mixed) note_change(row);
}

bool StreamSample::valid(const Schema &schema) const {
    return is_count(seen_) && within<int64_t>(due_at_, EVENLY_COLLECT_ROUND, most_counted) &&
           is_count(start_row_) &&
           (wait_ == 0 || within<int64_t>(wait_, EVENLY_COLLECT_ROUND, longest_wait)) &&
           is_count(restarted_, 2) && within(novel_share_, 0.0, 1.0) && rows_.valid(schema) &&
           rows_.size == std::min(seen_, rows_.capacity);
}

} // namespace evenly
