// What a cover must and must not keep: quotas, whole groups, and as far as the budget allows every
// level and a gap of each column. rules_build.cpp reads the columns, and rules.cpp keeps the count.
//
// The cover chooses freely for as long as the budget that is left could still meet every need, one
// row for each. Only then are rows forced, those of the rarest levels first. But a quota's `most`
// or a group can bar rows that a need counted on, so with either the needs come first.
#pragma once

#include "base/level_map.hpp"
#include "select/request.hpp"

namespace evenly {

class Rules {
  public:
    // How much a forced choice would like a row; larger is better.
    struct Ranking {
        double (*of)(const void *context, int64_t row);
        const void *context;
    };

    static Rules layout(Arena &arena, const SelectionRequest &request);

    bool any() const { return !rules_.empty() || grouped_; }
    // Reads some more cells. A row whose weight is below `least_wanted` is not needed for a level.
    [[nodiscard]] Status build(const SelectionRequest &request, Span<const double> log_weights,
                               double least_wanted, Error *error);
    bool built() const { return next_rule_ == rules_.size + (grouped_ ? 1 : 0); }

    // A row that must be kept now, or -1.
    [[nodiscard]] Status due(const Random &random, const Ranking &ranking, int64_t &row,
                             Error *error);
    // Counts a row as kept, with the rest of its group, and gives their number. If that is 0 they
    // would break a quota, and are barred.
    int64_t admit(int64_t row);
    // Each gives its rows once, and then -1: the rest of the last group; those that were barred.
    int64_t next_of_group();
    int64_t next_barred() { return barred_count_ > 0 ? barred_[--barred_count_] : -1; }
    bool bars() const { return bars_; }
    // After the last choice.
    [[nodiscard]] Status check_met(Error *error) const;

    bool may_swap(int64_t kept, int64_t other) const;
    void swap(int64_t kept, int64_t other);

    bool grouped() const { return grouped_; }
    int64_t groups_kept() const { return groups_kept_; }
    int64_t missed_levels() const;
    int64_t short_levels() const { return short_levels_; }

  private:
    enum class Basis { quota, group, category, gaps };
    enum State : uint8_t { free, taken, barred };

    // The rows by their levels in one column.
    struct Rule {
        Basis basis = Basis::quota;
        int64_t column = 0; // of the table for a quota or a group, and otherwise of the rows
        int64_t least = 0;
        int64_t most = 0;
        Span<int32_t> level;   // of each row
        Span<int32_t> members; // the rows, level after level
        Span<int32_t> ends;    // of each level's members
        Span<int32_t> by_size; // the levels, the smallest first
        Span<int32_t> kept, needed;
        Span<uint8_t> in_hand;
        int64_t unmet = 0; // rows
        int64_t turn = 0;  // the levels take turns, so that none is left with only barred rows

        Span<const int32_t> rows_of(int32_t own) const {
            const int32_t first = own > 0 ? ends[own - 1] : 0;
            return members.slice(first, ends[own] - first);
        }
        void count(int64_t row, int32_t change);
        void excuse(int32_t own); // from its need
    };

    static Rule layout_rule(Arena &arena, Basis basis, int64_t column, int64_t rows,
                            int64_t capacity);
    Status number_level(Rule &rule, int64_t row, Error *error);
    void index_levels(Rule &rule) const;
    Status set_quota(Rule &rule, Error *error);
    void set_wishes(Rule &rule, Span<const double> log_weights, double least_wanted) const;
    Status finish_building(Error *error);

    Span<const int32_t> group_of(const int32_t &row) const;
    void bar(int32_t row);
    void bar_large_groups();
    int64_t best_of(Span<const int32_t> rows, const Random &random, const Ranking &ranking) const;
    Status unmet_quota(const Rule &rule, int32_t level, Error *error) const;

    const SelectionRequest *request_ = nullptr;
    Span<Rule> rules_; // the quotas, and then the wishes with the fewest levels
    Rule groups_;
    bool grouped_ = false;
    bool bars_ = false;
    LevelMap map_;
    int64_t next_rule_ = 0; // the groups come first
    int64_t next_row_ = 0;

    Span<uint8_t> states_;
    Span<int32_t> barred_;
    int64_t barred_count_ = 0;
    int64_t left_ = 0; // of the budget
    Span<const int32_t> pending_;
    int64_t admitted_row_ = -1;
    int64_t groups_kept_ = 0;
    int64_t short_levels_ = 0;
};

} // namespace evenly
