#include "select/rules.hpp"

#include <tuple>

#include "table/table.hpp"

namespace evenly {
namespace {

constexpr int64_t most_tried = 256; // rows of a level, for one forced choice

} // namespace

void Rules::Rule::count(int64_t row, int32_t change) {
    const int32_t own = level[row];
    unmet -= std::max<int32_t>(needed[own] - kept[own], 0);
    kept[own] += change;
    unmet += std::max<int32_t>(needed[own] - kept[own], 0);
}

void Rules::Rule::excuse(int32_t own) {
    unmet -= needed[own] - kept[own];
    needed[own] = kept[own];
}

Span<const int32_t> Rules::group_of(const int32_t &row) const {
    return grouped_ ? groups_.rows_of(groups_.level[row]) : Span<const int32_t>(&row, 1);
}

void Rules::bar(int32_t row) {
    if (states_[row] != free) return;
    for (const int32_t member : group_of(row)) {
        states_[member] = barred;
        barred_[barred_count_++] = member;
    }
}

void Rules::bar_large_groups() {
    for (Span<int32_t> &open = groups_.by_size; !open.empty(); --open.size) {
        const Span<const int32_t> largest = groups_.rows_of(open[open.size - 1]);
        if (largest.size <= left_) return;
        bar(largest[0]);
    }
}

int64_t Rules::admit(int64_t row) {
    if (!any()) return 1;
    const auto own = static_cast<int32_t>(row);
    const Span<const int32_t> group = group_of(own);
    const auto count = [&](int32_t change) {
        for (Rule &rule : rules_)
            for (const int32_t member : group) rule.count(member, change);
    };
    count(1);
    for (const Rule &rule : rules_)
        for (const int32_t member : group.first(rule.most > 0 ? group.size : 0))
            if (rule.kept[rule.level[member]] > rule.most) {
                count(-1);
                bar(own);
                return 0;
            }
    for (const int32_t member : group) states_[member] = taken;
    left_ -= group.size;
    for (const Rule &rule : rules_)
        for (const int32_t member : group.first(rule.most > 0 ? group.size : 0))
            if (rule.kept[rule.level[member]] == rule.most)
                for (const int32_t other : rule.rows_of(rule.level[member])) bar(other);
    if (!grouped_) return 1;
    pending_ = group;
    admitted_row_ = row;
    ++groups_kept_;
    bar_large_groups();
    return group.size;
}

int64_t Rules::next_of_group() {
    while (!pending_.empty())
        if (const int32_t row = pending_[--pending_.size]; row != admitted_row_) return row;
    return -1;
}

// A row that meets more needs leaves more of the budget free. The quotas' needs count first.
int64_t Rules::best_of(Span<const int32_t> rows, const Random &random,
                       const Ranking &ranking) const {
    int64_t best = -1;
    std::tuple<int64_t, bool, int64_t, double> best_merit;
    const auto consider = [&](int32_t row) {
        if (states_[row] != free) return;
        int64_t quotas = 0, wishes = 0;
        for (const Rule &rule : rules_)
            if (rule.kept[rule.level[row]] < rule.needed[rule.level[row]])
                ++(rule.basis == Basis::quota ? quotas : wishes);
        // The largest of these is a draw in proportion to the rank.
        const double rank = ranking.of(ranking.context, row);
        const std::tuple merit(quotas, rank > 0, wishes, -rank / std::log(random.uniform(row)));
        if (best >= 0 && merit <= best_merit) return;
        best = row;
        best_merit = merit;
    };
    for (int64_t i = 0; rows.size > most_tried && i < most_tried; ++i)
        consider(rows[random.stream(0).below(i, rows.size)]);
    if (best < 0 || !std::get<1>(best_merit))
        for (const int32_t row : rows) consider(row);
    return best;
}

Status Rules::due(const Random &random, const Ranking &ranking, int64_t &row, Error *error) {
    row = -1;
    int64_t unmet = 0;
    for (const Rule &rule : rules_) unmet += rule.unmet;
    if (!bars_ && unmet < left_) return EVENLY_OK;
    for (Rule &rule : rules_)
        while (rule.unmet > 0) {
            const int32_t level = rule.by_size[rule.turn++ % rule.by_size.size];
            if (rule.kept[level] >= rule.needed[level]) continue;
            row = best_of(rule.rows_of(level), random, ranking);
            if (row >= 0) return EVENLY_OK;
            if (rule.basis == Basis::quota) return unmet_quota(rule, level, error);
            rule.excuse(level);
        }
    return EVENLY_OK;
}

Status Rules::unmet_quota(const Rule &rule, int32_t level, Error *error) const {
    const SourceTable &table = *request_->table;
    NumberText spelled;
    const Text name =
        trimmed(table.columns[rule.column].cell(rule.rows_of(level)[0]).spelling(false, spelled));
    return fail(error, EVENLY_BAD_DATA,
                "the quotas could not be met together: level %s of %s got %lld of its %lld rows "
                "before %s; keep more, or loosen a quota",
                Quoted(name).finish(), table.title(rule.column).finish(), lld(rule.kept[level]),
                lld(rule.needed[level]),
                left_ == 0 ? "the budget ran out"
                : grouped_ ? "no group that has it would fit"
                           : "another quota barred the rest");
}

Status Rules::check_met(Error *error) const {
    for (const Rule &rule : rules_)
        for (int32_t level = 0; rule.basis == Basis::quota && level < rule.kept.size; ++level)
            if (rule.kept[level] < rule.needed[level]) return unmet_quota(rule, level, error);
    if (!any() || left_ == 0 || groups_kept_ > 0) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA,
                "the quotas could not be met together: after %lld of %lld rows, every other %s "
                "would pass one; keep fewer, or raise a quota",
                lld(request_->keep - left_), lld(request_->keep), grouped_ ? "group" : "row");
}

bool Rules::may_swap(int64_t kept, int64_t other) const {
    return std::all_of(rules_.begin(), rules_.end(), [&](const Rule &rule) {
        const int32_t from = rule.level[kept], to = rule.level[other];
        return from == to || (rule.kept[from] > rule.needed[from] &&
                              (rule.most == 0 || rule.kept[to] < rule.most));
    });
}

void Rules::swap(int64_t kept, int64_t other) {
    for (Rule &rule : rules_) {
        rule.count(kept, -1);
        rule.count(other, 1);
    }
}

int64_t Rules::missed_levels() const {
    int64_t missed = 0;
    for (const Rule &rule : rules_.first(built() ? rules_.size : 0))
        for (int32_t level = 0; rule.basis == Basis::category && level < rule.kept.size; ++level)
            missed += rule.kept[level] == 0 && rule.in_hand[level] == 0 ? 1 : 0;
    return missed;
}

} // namespace evenly
