// Reading the columns that the rules are about, and refusing quotas that plainly cannot be met.
#include <numeric>
#include <tuple>
#include <utility>

#include "select/rules.hpp"
#include "table/table.hpp"

namespace evenly {

Rules::Rule Rules::layout_rule(Arena &arena, Basis basis, int64_t column, int64_t rows,
                               int64_t capacity) {
    Rule rule;
    rule.basis = basis;
    rule.column = column;
    rule.level = arena.take<int32_t>(rows);
    rule.members = arena.take<int32_t>(rows);
    for (Span<int32_t> *array : {&rule.ends, &rule.by_size, &rule.kept, &rule.needed})
        *array = arena.take<int32_t>(capacity);
    rule.in_hand = arena.take<uint8_t>(capacity);
    return rule;
}

Rules Rules::layout(Arena &arena, const SelectionRequest &request) {
    const Schema &schema = request.rows.schema;
    const int64_t rows = request.rows.rows;
    const int64_t most_levels = std::min<int64_t>(rows, EVENLY_MAX_LEVELS);
    Rules made;
    const Span<Rule> room = arena.take<Rule>(request.quotas.size + schema.traits.size);
    made.rules_ = room.first(0);
    const auto add = [&](const Rule &rule) {
        if (arena.placing()) room[made.rules_.size] = rule;
        ++made.rules_.size;
    };
    for (const evenly_quota &quota : request.quotas) {
        Rule rule =
            layout_rule(arena, Basis::quota, request.column_named(quota.column), rows, most_levels);
        rule.least = quota.least;
        rule.most = quota.most;
        made.bars_ = made.bars_ || quota.most > 0;
        add(rule);
    }
    for (int64_t column = 0; column < schema.traits.size; ++column) {
        if (schema.kind(column) == EVENLY_KIND_CATEGORY)
            add(layout_rule(arena, Basis::category, column, rows,
                            schema.most_levels(column, most_levels)));
        else if (schema.has_gaps(column))
            add(layout_rule(arena, Basis::gaps, column, rows, 2));
    }
    if (request.group_column != nullptr) {
        made.grouped_ = made.bars_ = true;
        made.groups_ = layout_rule(arena, Basis::group, request.column_named(request.group_column),
                                   rows, rows);
    }
    if (!made.any()) return made;
    made.map_ = LevelMap::layout(arena, made.grouped_ ? rows : most_levels);
    made.states_ = arena.take<uint8_t>(rows);
    made.barred_ = arena.take<int32_t>(made.bars_ ? rows : 0);
    made.left_ = request.keep;
    return made;
}

Status Rules::number_level(Rule &rule, int64_t row, Error *error) {
    const SourceTable *table = request_->table;
    const bool of_table = rule.basis == Basis::quota || rule.basis == Basis::group;
    TableCell cell;
    if (of_table) EVENLY_TRY(table->checked_cell(row, rule.column, cell, error));
    double key = of_table ? table->level(cell) : request_->rows(row, rule.column);
    if (rule.basis == Basis::gaps) key = std::isnan(key) ? 1 : 0;
    if (rule.basis == Basis::group && std::isnan(key))
        return fail_at(error, EVENLY_BAD_DATA, row, -1,
                       "row %lld has no value in the group column %s; give it a group, or drop it",
                       lld(row), table->title(rule.column).finish());
    rule.level[row] = map_.add(key);
    if (rule.level[row] >= 0 && rule.level[row] < rule.ends.size) return EVENLY_OK;
    return fail(error, EVENLY_TOO_LARGE, "column %s has more than %d levels, the limit for %s",
                of_table ? table->title(rule.column).finish() : spell_number(rule.column).data(),
                EVENLY_MAX_LEVELS, of_table ? "a quota" : "a category");
}

void Rules::index_levels(Rule &rule) const {
    for (Span<int32_t> *array : {&rule.ends, &rule.by_size, &rule.kept, &rule.needed}) {
        *array = array->first(map_.size());
        std::fill(array->begin(), array->end(), 0);
    }
    std::fill(rule.in_hand.begin(), rule.in_hand.end(), 0);
    for (const int32_t level : rule.level) ++rule.ends[level];
    std::iota(rule.by_size.begin(), rule.by_size.end(), 0);
    std::sort(rule.by_size.begin(), rule.by_size.end(), [&](int32_t a, int32_t b) {
        return std::pair(rule.ends[a], a) < std::pair(rule.ends[b], b);
    });
    int32_t next = 0;
    for (int32_t &end : rule.ends) end = std::exchange(next, next + end);
    for (int32_t row = 0; row < rule.level.size; ++row)
        rule.members[rule.ends[rule.level[row]]++] = row;
}

Status Rules::set_quota(Rule &rule, Error *error) {
    int64_t allowed = 0;
    for (int32_t level = 0; level < rule.ends.size; ++level) {
        const int64_t rows = rule.rows_of(level).size;
        rule.needed[level] = static_cast<int32_t>(std::min(rule.least, rows));
        rule.unmet += rule.needed[level];
        short_levels_ += rows < rule.least ? 1 : 0;
        allowed += rule.most > 0 ? std::min(rule.most, rows) : rows;
    }
    if (rule.unmet > left_)
        return fail(error, EVENLY_BAD_DATA,
                    "at least %lld of each of the %lld levels of %s makes %lld rows, but only %lld "
                    "are to be kept; keep more, or lower the quota",
                    lld(rule.least), lld(rule.ends.size),
                    request_->table->title(rule.column).finish(), lld(rule.unmet), lld(left_));
    if (allowed >= left_ || grouped_) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA,
                "at most %lld of each of the %lld levels of %s makes only %lld rows, but %lld are "
                "to be kept; keep fewer, or raise the quota",
                lld(rule.most), lld(rule.ends.size), request_->table->title(rule.column).finish(),
                lld(allowed), lld(left_));
}

void Rules::set_wishes(Rule &rule, Span<const double> log_weights, double least_wanted) const {
    for (int64_t row = 0; row < request_->have.rows; ++row) {
        const double value = request_->have(row, rule.column);
        const int32_t level = map_.find(rule.basis == Basis::category ? value
                                        : std::isnan(value)           ? 1
                                                                      : 0);
        if (level >= 0) rule.in_hand[level] = 1;
    }
    for (int64_t row = 0; row < rule.level.size; ++row)
        if (log_weights[row] >= least_wanted && rule.in_hand[rule.level[row]] == 0)
            rule.needed[rule.level[row]] = 1;
    rule.unmet = std::accumulate(rule.needed.begin(), rule.needed.end(), int64_t{0});
    // A column with more levels than there can be choices is left to the distance.
    const int64_t choices = grouped_ ? left_ * groups_.ends.size / rule.level.size : left_;
    if (rule.unmet <= choices) return;
    std::fill(rule.needed.begin(), rule.needed.end(), 0);
    rule.unmet = 0;
}

Status Rules::finish_building(Error *error) {
    std::fill(states_.begin(), states_.end(), free);
    std::sort(rules_.begin(), rules_.end(), [](const Rule &a, const Rule &b) {
        const auto place = [](const Rule &rule) {
            return std::tuple(rule.basis != Basis::quota, rule.ends.size, rule.column, rule.least,
                              rule.most);
        };
        return place(a) < place(b);
    });
    if (!grouped_) return EVENLY_OK;
    const int64_t smallest = groups_.rows_of(groups_.by_size[0]).size;
    if (smallest > left_)
        return fail(error, EVENLY_BAD_DATA,
                    "the smallest group of %s has %lld rows, but only %lld are to be kept; keep "
                    "more, as that counts rows and not groups",
                    request_->table->title(groups_.column).finish(), lld(smallest), lld(left_));
    bar_large_groups();
    return EVENLY_OK;
}

Status Rules::build(const SelectionRequest &request, Span<const double> log_weights,
                    double least_wanted, Error *error) {
    request_ = &request;
    const int64_t number = next_rule_ - (grouped_ ? 1 : 0);
    Rule &rule = number < 0 ? groups_ : rules_[number];
    if (next_row_ == 0) map_.clear();
    const int64_t end =
        std::min(rule.level.size,
                 next_row_ + times(8, std::min(request.fit_options.step_rows, rule.level.size)));
    for (; next_row_ < end; ++next_row_) EVENLY_TRY(number_level(rule, next_row_, error));
    if (next_row_ < rule.level.size) return EVENLY_OK;
    index_levels(rule);
    if (rule.basis == Basis::quota) EVENLY_TRY(set_quota(rule, error));
    if (rule.basis == Basis::category || rule.basis == Basis::gaps)
        set_wishes(rule, log_weights, least_wanted);
    next_row_ = 0;
    ++next_rule_;
    return built() ? finish_building(error) : Status{EVENLY_OK};
}

} // namespace evenly
