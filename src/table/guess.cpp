// A column's kind: the guess from its census, and the check of its cells against the kind.
#include "table/table.hpp"

namespace evenly {
namespace {

constexpr int64_t rows_to_show_order = 10;
constexpr int64_t rows_to_show_repeats = 20;
constexpr int64_t rows_to_show_uniqueness = 100;
constexpr int64_t few_levels = 64;

bool is_id_name(Text name) {
    const auto ends_in = [&](const char *word) {
        const int64_t size = text_of(word).size;
        return name.size > size && is_word(name.slice(name.size - size, size), word);
    };
    for (const char *word : {"id", "index", "idx", "rowid", "row_number", "uid", "uuid", "#"})
        if (is_word(name, word)) return true;
    for (const char *ending : {"_id", " id", ".id", "-id"})
        if (ends_in(ending)) return true;
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    return (name.size > 3 && is_word(name.first(3), "id_")) || // userId, but not GRID or valid
           (ends_in("id") && name.end()[-2] == 'I' && !is_capital(name.end()[-3]));
}

// Such as -9999, 999 or -200, well apart from the other values. `sign` is -1 for the upper end.
bool is_marker(const Census::End &end, const Census::End &other, double sign) {
    const double value = sign * end.value, size = std::fabs(value);
    if (end.count < 3 || size < 99 || std::isinf(end.next)) return false;
    const double round = std::pow(10.0, std::round(std::log10(size)));
    const bool nines = size < round && size >= round - 1;
    const bool at_a_limit = size == 32767 || size == 32768 || size == 65535;
    if (!nines && !at_a_limit && !(value < 0 && size == 100 * std::floor(size / 100))) return false;
    const double others = -other.value - end.next;
    return others > 0 && (end.next - end.value > others / 4 || (value < 0 && sign * end.next >= 0));
}

class Judge {
  public:
    Judge(SourceTable &table, int64_t number)
        : table_(table), number_(number), column_(table.columns[number]), census_(column_.census),
          may_leave_out_(column_.kind == EVENLY_KIND_AUTO),
          guesses_(may_leave_out_ || column_.kind == EVENLY_KIND_FEATURE) {}

    Status settle(Error *error) {
        if (guesses_) column_.kind = likely_kind();
        if (column_.kind == EVENLY_KIND_TIME) find_date_order();
        if (may_leave_out_ && table_.rows > 0) column_.note = reason_to_leave_out();
        if (column_.note != EVENLY_NOTE_NONE) {
            column_.kind = EVENLY_KIND_UNUSED;
            return EVENLY_OK;
        }
        if (column_.kind == EVENLY_KIND_NUMBER) note_doubts();
        return check(error);
    }

  private:
    // Whether so many cells of one sort make the column theirs, and the rest slips.
    bool prevail(int64_t count) const {
        const int64_t others = census_.filled() - count;
        const bool measured = census_.levels > few_levels && count > census_.times.count &&
                              census_.distinct_words <= Census::few_words;
        return (count > others && (others <= 2 || 10 * others <= census_.filled())) || measured;
    }

    int32_t likely_kind() const {
        if (column_.field->arrow.has_dictionary) return EVENLY_KIND_CATEGORY;
        if (census_.filled() == 0) return column_.field->kind_by_type();
        if (prevail(census_.numbers.count)) return EVENLY_KIND_NUMBER;
        if (census_.times.count > 0 && prevail(census_.times.count)) return EVENLY_KIND_TIME;
        return EVENLY_KIND_CATEGORY;
    }

    void find_date_order() {
        const Census::Tally &days = census_.not_month_first, &months = census_.not_day_first;
        if (column_.order == DateOrder::unknown && days.count + months.count > 0)
            column_.order =
                days.count >= months.count ? DateOrder::day_first : DateOrder::month_first;
    }

    bool dates_are_ambiguous() const {
        return column_.kind == EVENLY_KIND_TIME && column_.order == DateOrder::unknown &&
               census_.ambiguous.count > 0;
    }

    bool has_id_name() const {
        return !table_.column_names.empty() &&
               is_id_name(trimmed(text_of(table_.column_names[number_])));
    }
    bool holds_distinct_integers() const {
        return census_.whole && census_.levels >= rows_to_show_order &&
               census_.levels == census_.level_rows && census_.words.count == 0;
    }
    bool counts_rows() const {
        return holds_distinct_integers() && -census_.high.value - census_.low.value + 1 ==
                                                static_cast<double>(census_.numbers.count);
    }

    int32_t reason_to_leave_out() const {
        if (!column_.field->readable() || census_.ragged.count > 0 || dates_are_ambiguous())
            return EVENLY_NOTE_UNREADABLE;
        if (column_.field->is_list()) return EVENLY_NOTE_NONE;
        if (census_.filled() == 0) return EVENLY_NOTE_EMPTY;
        if (column_.kind == EVENLY_KIND_CATEGORY) {
            const bool seldom_repeats = census_.level_rows >= rows_to_show_repeats &&
                                        2 * census_.levels > census_.level_rows;
            if (has_id_name() && (seldom_repeats || census_.levels > few_levels))
                return EVENLY_NOTE_ID;
            if (!seldom_repeats) return EVENLY_NOTE_NONE;
            return 2 * census_.spaced_words > census_.words.count ? EVENLY_NOTE_FREE_TEXT
                                                                  : EVENLY_NOTE_ID;
        }
        // Without names, a model could not pass over the column in the next rows.
        if (column_.kind != EVENLY_KIND_NUMBER || table_.column_names.empty())
            return EVENLY_NOTE_NONE;
        if (census_.whole && (has_id_name() || (counts_rows() && table_.columns.size > 1)))
            return EVENLY_NOTE_ID;
        const bool is_noise = census_.rounding_noise && !census_.whole &&
                              census_.filled() == census_.numbers.count &&
                              census_.numbers.count >= rows_to_show_repeats;
        return is_noise ? EVENLY_NOTE_ROUNDING_NOISE : EVENLY_NOTE_NONE;
    }

    void note_doubts() {
        const double least = census_.low.value, most = -census_.high.value;
        if (may_leave_out_ && holds_distinct_integers()) {
            const bool long_codes =
                least >= 1e4 && std::floor(std::log10(least)) == std::floor(std::log10(most));
            if (counts_rows() || census_.rising || long_codes ||
                census_.levels >= rows_to_show_uniqueness)
                column_.note = EVENLY_NOTE_MAYBE_ID;
        }
        const bool low = is_marker(census_.low, census_.high, 1);
        if (!low && !is_marker(census_.high, census_.low, -1)) return;
        column_.note = EVENLY_NOTE_MAYBE_MARKER;
        column_.marker = low ? least : most;
    }

    Status refuse(int64_t row, const char *fault, const char *remedy, Error *error) const {
        NumberText spelled;
        const Text cell = trimmed(column_.cell(row).spelling(false, spelled));
        return fail_at(error, EVENLY_BAD_DATA, row, number_, "row %lld, column %s%s%s %s; %s",
                       lld(row), table_.title(number_).finish(), cell.empty() ? "" : ": ",
                       cell.empty() ? "" : Quoted(cell).finish(), fault, remedy);
    }

    static int64_t first_of(const Census::Tally &a, const Census::Tally &b) {
        return a.count == 0 || (b.count > 0 && b.first_row < a.first_row) ? b.first_row
                                                                          : a.first_row;
    }

    Status check_times(Error *error) const {
        const char *remedy = "write dates as 2020-12-31, or leave the column out";
        if (dates_are_ambiguous())
            return refuse(census_.ambiguous.first_row, "may have its day or its month first",
                          remedy, error);
        const Census::Tally &against = column_.order == DateOrder::month_first
                                           ? census_.not_month_first
                                           : census_.not_day_first;
        if (against.count == 0) return EVENLY_OK;
        return refuse(against.first_row, "has its day and month in another order than the others",
                      remedy, error);
    }

    Status check(Error *error) const {
        if (!column_.field->readable())
            return fail_at(error, EVENLY_BAD_DATA, -1, number_,
                           "column %s has a nested or unknown type; leave it out",
                           table_.title(number_).finish());
        if (census_.ragged.count > 0)
            return refuse(census_.ragged.first_row,
                          "lies in a list of another length than the first",
                          "give all lists one length, or leave the column out", error);
        if (column_.kind == EVENLY_KIND_CATEGORY) return check_levels(error);
        const bool of_times = column_.kind == EVENLY_KIND_TIME;
        const Census::Tally others = !of_times  ? census_.times
                                     : guesses_ ? census_.numbers
                                                : Census::Tally(); // which are seconds
        if (const int64_t row = first_of(census_.words, others); row >= 0)
            return refuse(row, of_times ? "is not a time" : "is not a number",
                          table_.guesses ? "correct it, name it among the missing values, or name "
                                           "the column among the categories"
                                         : "correct it, or name it among the missing values",
                          error);
        if (census_.infinite.count > 0)
            return refuse(census_.infinite.first_row, "is infinite", "drop or impute it", error);
        const int64_t gap = first_of(census_.gaps, census_.marks);
        if (gap >= 0 && table_.refuses_gaps)
            return fail_at(
                error, EVENLY_BAD_DATA, gap, number_,
                "row %lld, column %s is missing (NaN), and the fitted data had no gaps; drop or "
                "impute it, or fit again on rows that have gaps",
                lld(gap), table_.title(number_).finish());
        return of_times ? check_times(error) : Status{EVENLY_OK};
    }

    Status check_levels(Error *error) const {
        if (census_.levels + (census_.gaps.count > 0 ? 1 : 0) <= EVENLY_MAX_LEVELS)
            return EVENLY_OK;
        return fail_at(error, EVENLY_TOO_LARGE, -1, number_,
                       "column %s has more than %d levels, the limit for a category; leave it out, "
                       "or merge its rare levels",
                       table_.title(number_).finish(), EVENLY_MAX_LEVELS);
    }

    SourceTable &table_;
    int64_t number_;
    TableColumn &column_;
    const Census &census_;
    bool may_leave_out_, guesses_;
};

} // namespace

bool needs_levels(const SourceTable &table, const TableColumn &column) {
    const Census &census = column.census;
    if (column.kind == EVENLY_KIND_CATEGORY) return true;
    if (column.kind != EVENLY_KIND_AUTO && column.kind != EVENLY_KIND_FEATURE) return false;
    if (column.field->arrow.has_dictionary) return true;
    if (census.numbers.count < census.filled()) return census.times.count < census.filled();
    return census.whole && !column.field->is_list() && table.rows >= rows_to_show_order;
}

Status settle_column(SourceTable &table, int64_t number, Error *error) {
    if (table.columns[number].kind == EVENLY_KIND_UNUSED) return EVENLY_OK;
    return Judge(table, number).settle(error);
}

} // namespace evenly
