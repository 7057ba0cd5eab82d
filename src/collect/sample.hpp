// A cold start's uniform sample of the stream, and when it is due to be fitted.
#pragma once

#include "base/arena.hpp"
#include "base/random.hpp"
#include "collect/checks.hpp"

namespace evenly {

// Up to a fixed number of rows, with their labels if there are classes.
struct RowStore {
    int64_t capacity = 0;
    int64_t columns = 0;
    int64_t classes = 0;
    int64_t size = 0;
    Span<double> all_values;
    Span<int32_t> all_labels;

    static RowStore layout(Arena &arena, int64_t capacity, int64_t columns, int64_t classes);

    Span<double> values() const { return all_values.first(size * columns); }
    Span<int32_t> labels() const { return all_labels.first(classes > 0 ? size : 0); }
    // Appends up to `count` of the rows that `other` has beyond these. True if none are left.
    bool copy_more(const RowStore &other, int64_t count);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.size);
        if (is_count(self.size, self.capacity)) archive(self.values(), self.labels());
    }
    bool valid(const Schema &schema) const;
};

class StreamSample {
  public:
    // A model of fewer rows than this, or than a full sample, is too rough to judge the stream by.
    static constexpr int64_t trusted_rows = 1024;

    static StreamSample layout(Arena &arena, int64_t capacity, int64_t columns, int64_t classes,
                               Random random);

    const RowStore &rows() const { return rows_; }
    bool trusts(int64_t fitted_rows) const { return fitted_rows >= shortest_wait(); }

    void offer(int64_t row, Span<const double> values, int32_t label, bool novel);
    // At the first change under each model, starts again with the rows to come, and says so.
    bool note_change(int64_t row);

    bool fit_due() const { return seen_ >= due_at_; }
    void note_fit_started() { due_at_ = std::min(4 * seen_, most_counted); }
    // Starts again if that model's rows are `mixed`, or the stream has changed since the first.
    void note_new_model(int64_t row, bool mixed);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.seen_, self.due_at_, self.start_row_, self.wait_, self.restarted_,
                self.novel_share_);
        RowStore::fields(archive, self.rows_);
    }
    bool valid(const Schema &schema) const;

  private:
    int64_t shortest_wait() const { return std::min(trusted_rows, rows_.capacity); }

    Random random_;
    int64_t seen_ = 0;       // rows that the sample was drawn from
    int64_t due_at_ = 0;     // in those rows
    int64_t start_row_ = 0;  // of the last restart
    int64_t wait_ = 0;       // the rows from that restart to its first fit
    int64_t restarted_ = 0;  // 1 if that was under the present model; 2 after a further change
    double novel_share_ = 0; // of the last few hundred rows
    RowStore rows_;
};

} // namespace evenly
