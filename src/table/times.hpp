// Between times and their text. A time is seconds since 1970 in UTC; one without a date falls on
// the first day.
#pragma once

#include "base/numbers.hpp"

namespace evenly {

// The two ways to read a date that ends in its year. Each is NaN if it gives no date. Other times
// have one value in both.
struct TimeReadings {
    double day_first;
    double month_first;
};

// Reads 2020-03-04, 04/03/2020 or 4.3.2020, then 18:30, 18:30:05.25 or 6:30 PM, then Z, UTC or
// +02:00. Either the date or the clock may be left out.
std::optional<TimeReadings> parse_time(Text text);

// As 2020-03-04T18:30:05, with any thousandths. Past the year 9999 it is the number.
NumberText spell_time(double seconds);

} // namespace evenly
