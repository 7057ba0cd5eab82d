#include "table/times.hpp"

#include <cmath>

#include "base/scanner.hpp"
#include "naming/text.hpp"

namespace evenly {
namespace {

constexpr int64_t day_seconds = 86400;

// -1 unless there are from `least` to `most` digits.
int64_t number_of(Text digits, int64_t least, int64_t most) {
    if (digits.size < least || digits.size > most) return -1;
    int64_t value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    return value;
}

// From 1970 to the first of a month, which may be 13. Years are counted from March, so that a leap
// day is their last.
int64_t days_before(int64_t year, int64_t month) {
    const int64_t years = year - (month < 3 ? 1 : 0), months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 719468;
}

double midnight_of(int64_t year, int64_t month, int64_t day) {
    if (year < 1 || month < 1 || month > 12 || day < 1 ||
        day > days_before(year, month + 1) - days_before(year, month))
        return NAN;
    return static_cast<double>((days_before(year, month) + day - 1) * day_seconds);
}

// From 1 for "Jan"; 0 if the text starts with no such name.
int64_t take_month_name(Scanner &in) {
    int64_t month = 0;
    for (const char *name :
         {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}) {
        ++month;
        if (in.rest.size < 3 || !is_word(in.rest.first(3), name)) continue;
        in.rest = in.rest.slice(3, in.rest.size - 3);
        return month;
    }
    return 0;
}

TimeReadings take_date(Scanner &in, Text first) {
    const char mark = in.rest[0];
    in.take(mark);
    const int64_t named = take_month_name(in);
    if (mark != '-' && mark != '/' && mark != '.' && (mark != ' ' || named == 0)) return {NAN, NAN};
    const int64_t middle = named > 0 ? named : number_of(in.digits(), 1, 2);
    const Text last = in.take(mark) ? in.digits() : Text();
    if (first.size == 4) {
        const double date = midnight_of(number_of(first, 4, 4), middle, number_of(last, 1, 2));
        return {date, date};
    }
    const int64_t year = number_of(last, 4, 4), lead = number_of(first, 1, 2);
    const double day_first = midnight_of(year, middle, lead);
    if (named > 0) return {day_first, day_first};
    return {day_first, mark == '.' ? NAN : midnight_of(year, lead, middle)};
}

// How far ahead of UTC the zone is that ends a time.
double zone_offset(Text zone) {
    if (zone.empty() || is_word(zone, "z") || is_word(zone, "utc")) return 0;
    Scanner in{zone};
    const bool behind = in.take('-');
    if (!behind && !in.take('+')) return NAN;
    const Text digits = in.digits();
    int64_t offset = digits.size == 2 ? 100 * number_of(digits, 2, 2) : number_of(digits, 4, 4);
    if (digits.size == 2 && in.take(':')) {
        const int64_t minutes = number_of(in.digits(), 2, 2);
        offset = minutes < 0 ? -1 : offset + minutes;
    }
    if (offset < 0 || offset > 2400 || !in.rest.empty()) return NAN;
    const int64_t minutes = offset / 100 * 60 + offset % 100;
    return static_cast<double>(behind ? -60 * minutes : 60 * minutes);
}

double take_clock(Scanner &in, Text first) {
    int64_t hour = number_of(first, 1, 2);
    const int64_t minute = in.take(':') ? number_of(in.digits(), 2, 2) : -1;
    const int64_t second = in.take(':') ? number_of(in.digits(), 2, 2) : 0;
    double fraction = 0, unit = 1;
    for (const char digit : in.take('.') ? in.digits() : Text())
        fraction += (digit - '0') * (unit /= 10);
    Text rest = trimmed(in.rest);
    if (is_word(rest, "am") || is_word(rest, "pm")) {
        hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (is_word(rest, "pm") ? 12 : 0);
        rest = {};
    }
    const int64_t whole = 3600 * hour + 60 * minute + second;
    if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 60 || whole > day_seconds)
        return NAN;
    return static_cast<double>(whole) - zone_offset(rest) + fraction;
}

} // namespace

std::optional<TimeReadings> parse_time(Text text) {
    Scanner in{text};
    const Text first = in.digits();
    if (first.empty() || in.rest.empty()) return {};
    const bool dated = in.rest[0] != ':';
    const TimeReadings date = dated ? take_date(in, first) : TimeReadings{0, 0};
    double clock = dated ? 0 : take_clock(in, first);
    if (dated && !in.rest.empty())
        clock = in.take('T') || in.take(' ') ? take_clock(in, in.digits()) : NAN;
    if (std::isnan(clock) || (std::isnan(date.day_first) && std::isnan(date.month_first)))
        return {};
    return TimeReadings{date.day_first + clock, date.month_first + clock};
}

NumberText spell_time(double seconds) {
    if (!(seconds >= midnight_of(1, 1, 1) && seconds < midnight_of(9999, 12, 31)))
        return spell_number(seconds);
    const int64_t millis = std::llround((seconds - midnight_of(1, 1, 1)) * 1e3);
    const int64_t days = millis / 1000 / day_seconds + days_before(1, 1);
    const int64_t clock = millis / 1000 % day_seconds;
    int64_t year = 1970 + days / 365 + 2, month = 12;
    while (days_before(year, 1) > days) --year;
    while (days_before(year, month) > days) --month;
    NumberText text{};
    const auto small = [](int64_t value) { return static_cast<unsigned>(value) % 100; };
    std::snprintf(text.data(), text.size(), "%04u-%02u-%02uT%02u:%02u:%02u.%03u",
                  static_cast<unsigned>(year) % 10000, small(month),
                  small(days - days_before(year, month) + 1), small(clock / 3600),
                  small(clock / 60 % 60), small(clock % 60), static_cast<unsigned>(millis % 1000));
    if (millis % 1000 == 0) text[19] = '\0';
    return text;
}

} // namespace evenly
