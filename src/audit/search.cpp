#include "audit/search.hpp"

#include <utility>

namespace evenly {
namespace {

constexpr int64_t finalist_count = 6;
constexpr int64_t finalists_of_length = 3;
constexpr double further_condition_cost = 2.5;
constexpr int32_t most_tries = 15;

// Wide tables get a narrow beam, so that the time grows no faster than their size.
int64_t beam_width(int64_t columns) {
    return std::clamp<int64_t>(4096 / columns, 4, std::min<int64_t>(40, 2 * columns));
}

Rule without(Rule rule, int32_t place) {
    if (place >= rule.size) return rule;
    std::copy(rule.tests.begin() + place + 1, rule.tests.end(), rule.tests.begin() + place);
    --rule.size;
    return rule;
}

} // namespace

// Two rules with one count and sum nearly always hold the same rows, so only the better stays.
void RuleSearch::Beam::offer(const Rule &rule) {
    if (count == rules.size && rule.score <= rules[count - 1].score) return;
    const auto is_twin = [&](const Rule &other) {
        return other.rows.count == rule.rows.count &&
               std::fabs(other.rows.sum - rule.rows.sum) < 1e-6;
    };
    Rule *place = std::find_if(rules.begin(), rules.begin() + count, is_twin);
    if (place == rules.begin() + count) {
        count = std::min(count + 1, rules.size);
        place = &rules[count - 1];
    } else if (place->score >= rule.score) {
        return;
    }
    for (; place != rules.begin() && place[-1].score < rule.score; --place) *place = place[-1];
    *place = rule;
}

RuleSearch RuleSearch::layout(Arena &arena, int64_t rows, int64_t columns, int64_t threads) {
    RuleSearch search;
    search.parents_.rules = arena.take<Rule>(beam_width(columns));
    search.children_.rules = arena.take<Rule>(beam_width(columns));
    search.finalists_.rules = arena.take<Rule>(finalist_count);
    search.members_ = arena.take<int32_t>(rows);
    search.member_values_ = arena.take<float>(rows);
    const int64_t bins = Binner::most_bins(rows);
    search.tallies_ = {arena.take_aligned<Tally>(threads * bins), threads, bins};
    search.narrowings_ = arena.take<Narrowings>(columns);
    return search;
}

void RuleSearch::start(Span<const BinnedColumn> columns, Span<const float> values,
                       const EvidenceTable &evidence, int32_t most_conditions) {
    columns_ = columns;
    values_ = values;
    evidence_ = &evidence;
    most_conditions_ = most_conditions;
    const auto used = std::count_if(columns.begin(), columns.end(), [](const BinnedColumn &column) {
        return column.type != BinnedColumn::Type::unused;
    });
    condition_cost_ = std::log(static_cast<double>(used)) + further_condition_cost;
    best_ = parents_.rules[0] = Rule();
    parents_.count = 1;
    children_.count = finalists_.count = next_parent_ = polished_ = 0;
    depth_ = tries_ = vain_tries_ = 0;
}

// The first condition is not needless if any is, so it pays only for the choice of its column.
double RuleSearch::cost_of(const Rule &rule) const {
    double cost = -further_condition_cost;
    for (const BinTest &test : rule.conditions()) cost += condition_cost_ + test.cost;
    return cost;
}

template <class Take>
void RuleSearch::extend(Rule &rule, const Parallel &parallel, const Take &take) {
    Span<int32_t> members = members_.first(0);
    rule.rows = {};
    for (int32_t row = 0; row < values_.size; ++row) {
        if (!rule.holds(columns_, row)) continue;
        member_values_[members.size] = values_[row];
        members[members.size++] = row;
        rule.rows.add(values_[row]);
    }
    const double evidence = (*evidence_)(rule.rows), cost = cost_of(rule);
    rule.score = evidence > 0 ? evidence - cost : -HUGE_VAL;

    const auto is_free = [&](int64_t column) {
        const Span<const BinTest> tests = rule.conditions();
        return columns_[column].type != BinnedColumn::Type::unused &&
               std::none_of(tests.begin(), tests.end(),
                            [&](const BinTest &test) { return test.column == column; });
    };
    parallel.split(columns_.size, [&](int64_t worker, int64_t first, int64_t end) {
        for (int64_t j = first; j < end; ++j) {
            if (!is_free(j)) continue;
            const Span<Tally> tallies = tallies_[worker].first(columns_[j].bin_count);
            const Span<const uint16_t> bins = columns_[j].bins;
            std::fill(tallies.begin(), tallies.end(), Tally());
            for (int64_t i = 0; i < members.size; ++i)
                tallies[bins[members[i]]].add(member_values_[i]);
            narrowings_[j] = scan_column(columns_[j], tallies, *evidence_);
        }
    });
    Rule child = rule;
    BinTest &added = child.tests[child.size++];
    for (int32_t j = 0; j < columns_.size; ++j) {
        if (!is_free(j)) continue;
        for (const Narrowing &narrowing : narrowings_[j]) {
            if (narrowing.rows.count == 0 || narrowing.rows.count == rule.rows.count) continue;
            added = narrowing.test;
            added.column = j;
            child.rows = narrowing.rows;
            child.score = narrowing.gain - condition_cost_ - cost;
            take(child);
        }
    }
}

void RuleSearch::grow(const Parallel &parallel) {
    if (next_parent_ < parents_.count)
        extend(parents_.rules[next_parent_++], parallel,
               [&](const Rule &child) { children_.offer(child); });
    if (next_parent_ < parents_.count) return;
    // Each length has its own finalists, since the longer rules have the most to gain.
    for (const Rule &rule :
         children_.rules.first(std::min<int64_t>(children_.count, finalists_of_length)))
        finalists_.offer(rule);
    std::swap(parents_, children_);
    children_.count = next_parent_ = 0;
    ++depth_;
}

void RuleSearch::polish(const Parallel &parallel) {
    Rule &rule = finalists_.rules[polished_];
    // A new condition stands last, so the one that has stood longest is tried first.
    const int32_t ways = std::min(rule.size + 1, most_conditions_); // the last may drop nothing
    Rule base = without(rule, vain_tries_);
    const double before = rule.score;
    const auto take = [&](const Rule &other) {
        if (other.score > rule.score + 1e-6) rule = other;
    };
    extend(base, parallel, take);
    take(base);
    vain_tries_ = rule.score > before ? 0 : vain_tries_ + 1;
    if (vain_tries_ < ways && ++tries_ < most_tries) return;
    if (rule.score > best_.score) best_ = rule;
    ++polished_;
    tries_ = vain_tries_ = 0;
}

void RuleSearch::step(const Parallel &parallel) {
    if (depth_ < most_conditions_)
        grow(parallel);
    else
        polish(parallel);
}

} // namespace evenly
