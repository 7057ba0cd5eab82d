#include "audit/cuts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "table/times.hpp"

namespace evenly {
namespace {

constexpr double pi = 3.141592653589793;
struct RoundCut {
    Cut cut;
    double unit; // of which it is a multiple

    bool parts(double low, double high) const { return !cut.is_below(low) && cut.is_below(high); }
};

// A float32 that is written as 0.1 lies just above 0.1. Ties go to the side on which it lies, so
// that a reader gets the same rows whether they compare in float32 or in float64.
bool ties_above(double value, Scale scale) {
    return scale == Scale::singles && std::fabs(value) < 1e38 && static_cast<float>(value) > value;
}

std::optional<RoundCut> roundest_number(double low, double high, Scale scale) {
    if (low <= 0 && high > 0) return RoundCut{{0}, HUGE_VAL};
    const double size = std::max(std::fabs(low), std::fabs(high));
    const int top = static_cast<int>(std::floor(std::log10(size))) + 1;
    for (int exponent = top; exponent > top - 16; --exponent) {
        for (const int digit : {5, 1}) {
            const double unit = digit * std::pow(10.0, exponent);
            if (!(unit > 0 && std::isfinite(unit))) continue;
            const auto first = static_cast<int64_t>(std::floor(low / unit));
            for (int64_t multiple = first; multiple <= first + 2; ++multiple) {
                // By way of its text, it is just the number that a reader of that text gets.
                const NumberText digits = spell_number(multiple * digit);
                const NumberText power = spell_number(int64_t{exponent});
                char text[2 * sizeof digits];
                char *end = std::copy_n(digits.data(), std::strlen(digits.data()), text);
                *end++ = 'e';
                end = std::copy_n(power.data(), std::strlen(power.data()), end);
                const std::optional<Decimal> number = parse_decimal({text, end - text});
                if (!number) continue;
                const RoundCut round{{number->value, 0, ties_above(number->value, scale)}, unit};
                if (round.parts(low, high)) return round;
            }
        }
    }
    return RoundCut{{low}, 0};
}

// The start of a year, a month, a day and so on. Times within one second are not parted.
std::optional<RoundCut> roundest_time(double low, double high) {
    constexpr double day = 86400;
    for (const int64_t kept : {5, 8}) { // characters of 2020-03-04
        NumberText date = spell_time(high);
        std::copy(&"0000-01-01"[kept], &"0000-01-01"[10], &date[kept]);
        const std::optional<TimeReadings> start = parse_time({date.data(), 10});
        if (!start) continue;
        const RoundCut round{{start->day_first, 0, true}, (kept == 5 ? 365 : 30) * day};
        if (round.parts(low, high)) return round;
    }
    for (const double unit : {day, day / 4, 3600.0, 600.0, 60.0, 10.0, 1.0})
        if (const RoundCut round{{std::floor(high / unit) * unit, 0, true}, unit};
            round.parts(low, high))
            return round;
    return {};
}

} // namespace

int64_t find_cuts(Span<const double> sorted, Scale scale, Span<Cut> cuts, Span<double> scratch) {
    int64_t count = 0, changes = 0;
    for (int64_t i = 1; i < sorted.size; ++i) changes += sorted[i] != sorted[i - 1];
    const int64_t windows = changes <= cuts.size ? sorted.size - 1 : cuts.size;
    const auto edge = [&](int64_t window) {
        if (changes <= cuts.size) return sorted[window];
        const double turn = std::cos(pi * static_cast<double>(window) / windows);
        return sorted[std::llround((1 - turn) / 2 * static_cast<double>(sorted.size - 1))];
    };
    for (int64_t window = 0; window < windows; ++window) {
        const double low = edge(window), high = edge(window + 1);
        if (low == high) continue;
        const std::optional<RoundCut> round =
            scale == Scale::times ? roundest_time(low, high) : roundest_number(low, high, scale);
        if (!round) continue;
        cuts[count] = round->cut;
        scratch[count++] = round->unit;
    }
    // Half the log of how many cuts are as round. The whole of it would pull a threshold too far
    // from where the losses put it.
    for (int64_t i = 0; i < count; ++i) {
        const auto as_round = std::count_if(scratch.begin(), scratch.begin() + count,
                                            [&](double unit) { return unit >= scratch[i]; });
        cuts[i].cost = static_cast<float>(0.5 * std::log(static_cast<double>(as_round)));
    }
    return count;
}

} // namespace evenly
