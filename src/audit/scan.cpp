#include "audit/scan.hpp"

#include <numeric>

namespace evenly {
namespace {

constexpr double second_cut_cost = 1.5;
constexpr double further_level_cost = 0.5;
constexpr double exclusion_cost = 0.3; // so that of two levels, the one in the slice is named

void offer(Narrowing &best, const BinTest &test, const Tally &rows, double evidence) {
    if (evidence > 0 && evidence - test.cost > best.gain) best = {test, rows, evidence - test.cost};
}

class OrderedScan {
  public:
    // Makes the tallies cumulative.
    OrderedScan(const BinnedColumn &column, Span<Tally> tallies, const EvidenceTable &evidence)
        : cuts_(column.cuts), upto_(tallies), evidence_(evidence), top_(column.bin_count - 1) {
        std::partial_sum(upto_.begin(), upto_.end(), upto_.begin());
    }

    Narrowing above() const {
        return best_of(2, top_, [&](int32_t i) { return Bins{i, top_}; });
    }
    Narrowing below() const {
        return best_of(1, top_ - 1, [](int32_t i) { return Bins{1, i}; });
    }

    // The evidence is convex in a range's count and sum, so the best range has the largest sum of
    // value - bar for some bar. A few bars come near it, and then each end is moved in turn.
    Narrowing between() const {
        Narrowing best;
        if (top_ < 3 || rows({1, top_}).count == 0) return best;
        for (const double deviations : {0.03, 0.08, 0.2, 0.5, 1.2, 3.0}) {
            const Bins bins = richest(rows({1, top_}).mean() + deviations * evidence_.deviation());
            offer(best, test(bins), rows(bins), evidence_(rows(bins)));
        }
        if (best.rows.count == 0) return best;
        const int32_t last = best.test.last;
        const int32_t first = best_of(2, last, [&](int32_t i) { return Bins{i, last}; }).test.first;
        return best_of(first, top_ - 1, [&](int32_t i) { return Bins{first, i}; });
    }

  private:
    struct Bins {
        int32_t first, last;
    };

    Tally rows(Bins bins) const { return upto_[bins.last] - upto_[bins.first - 1]; }
    double cost(Bins bins) const {
        const bool has_low = bins.first > 1, has_high = bins.last < top_;
        return (has_low ? cuts_[bins.first - 2].cost : 0) +
               (has_high ? cuts_[bins.last - 1].cost : 0) +
               (has_low && has_high ? second_cut_cost : 0);
    }
    BinTest test(Bins bins) const {
        return {0, EVENLY_TEST_RANGE, bins.first, bins.last, 0, {}, cost(bins)};
    }

    template <class Range> Narrowing best_of(int32_t from, int32_t to, const Range &range) const {
        Narrowing best;
        double count = -1, evidence = 0;
        for (int32_t i = from; i <= to; ++i) {
            const Tally part = rows(range(i));
            if (part.count != count) evidence = evidence_(part);
            count = part.count;
            if (evidence > 0 && evidence - cost(range(i)) > best.gain)
                offer(best, test(range(i)), part, evidence);
        }
        return best;
    }

    // Among the inner bins.
    Bins richest(double bar) const {
        const auto surplus = [&](int32_t bin) { return upto_[bin].sum - bar * upto_[bin].count; };
        Bins best = {2, 2};
        int32_t start = 1;
        double lowest = surplus(start), largest = -HUGE_VAL;
        for (int32_t bin = 2; bin < top_; ++bin) {
            const double here = surplus(bin);
            if (here - lowest > largest) {
                largest = here - lowest;
                best = {start + 1, bin};
            }
            if (here < lowest) {
                lowest = here;
                start = bin;
            }
        }
        return best;
    }

    Span<const Cut> cuts_;
    Span<Tally> upto_;
    const EvidenceTable &evidence_;
    int32_t top_;
};

// Lists one level after another, each the one that helps most, and keeps the best of these lists.
Narrowing best_levels(int32_t kind, Span<const Tally> tallies, const Tally &all,
                      const EvidenceTable &evidence) {
    constexpr int32_t first_level = BinnedColumn::rare_levels + 1;
    const bool includes = kind == EVENLY_TEST_IN;
    const auto levels = static_cast<double>(tallies.size - first_level);
    Narrowing best;
    BinTest test = {0, kind, 0, 0, 0, {}, includes ? 0 : exclusion_cost};
    Tally rows = includes ? Tally() : all;
    const auto with = [&](int32_t bin) {
        return includes ? rows + tallies[bin] : rows - tallies[bin];
    };
    while (test.level_count < most_listed_levels) {
        int32_t next = -1;
        double most = 0;
        for (int32_t bin = first_level; bin < tallies.size; ++bin) {
            if (tallies[bin].count == 0 || (test.level_count > 0 && test.passes(bin) == includes))
                continue;
            const double found = evidence.at_any_size(with(bin));
            if (found <= most) continue;
            most = found;
            next = bin;
        }
        if (next < 0) break;
        test.cost += std::max(std::log(levels / (test.level_count + 1)), 0.0) +
                     (test.level_count > 0 ? further_level_cost : 0);
        test.levels[test.level_count++] = static_cast<uint16_t>(next);
        rows = with(next);
        offer(best, test, rows, evidence(rows));
    }
    return best;
}

} // namespace

Narrowings scan_column(const BinnedColumn &column, Span<Tally> tallies,
                       const EvidenceTable &evidence) {
    Narrowings found;
    if (column.type == BinnedColumn::Type::cluster) {
        constexpr int32_t bin = BinnedColumn::in_cluster;
        offer(found[0], {0, EVENLY_TEST_CLUSTER, bin, bin}, tallies[bin], evidence(tallies[bin]));
        return found;
    }
    const Tally gaps = tallies[0], all = std::accumulate(tallies.begin(), tallies.end(), Tally());
    if (gaps.count > 0) {
        offer(found[3], {0, EVENLY_TEST_MISSING, 0, 0}, gaps, evidence(gaps));
        offer(found[3], {0, EVENLY_TEST_PRESENT, 1, column.bin_count - 1}, all - gaps,
              evidence(all - gaps));
    }
    if (column.type == BinnedColumn::Type::category) {
        found[0] = best_levels(EVENLY_TEST_IN, tallies, all, evidence);
        found[1] = best_levels(EVENLY_TEST_NOT_IN, tallies, all, evidence);
        return found;
    }
    const OrderedScan scan(column, tallies, evidence);
    return {scan.above(), scan.below(), scan.between(), found[3]};
}

} // namespace evenly
