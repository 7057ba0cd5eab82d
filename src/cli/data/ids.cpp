// Telling an id from a measurement. A density over ids is noise, and hides the rare rows.
#include "data/columns.hpp"

#include "failure.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace evenly::cli {
namespace {

constexpr int64_t inspected_rows = 100000;
constexpr int64_t rows_to_show_order = 10;
constexpr int64_t rows_to_show_uniqueness = 100;

bool is_id_name(const std::string &name) {
    const std::string lower = lowercase(name);
    for (const char *word : {"id", "index", "idx", "rowid", "row_number", "uid", "#"})
        if (lower == word) return true;
    for (const char *ending : {"_id", " id", ".id", "-id"})
        if (ends_with(lower, ending)) return true;
    const size_t size = name.size(); // userId, but not GRID
    return starts_with(lower, "id_") || (size > 2 && name[size - 3] == lower[size - 3] &&
                                         (ends_with(name, "Id") || ends_with(name, "ID")));
}

bool is_label_name(const std::string &name) {
    const std::string lower = lowercase(name);
    return lower == "label" || lower == "labels" || lower == "class" || lower == "target";
}

struct Pattern {
    bool whole = true;
    bool distinct = true;
    bool rising = true;
    bool gapless = false;    // every number of a range, once
    bool long_codes = false; // all have one number of digits, five or more
};

Pattern inspect(const Matrix &rows, int64_t column) {
    Pattern pattern;
    std::unordered_set<double> seen;
    const int64_t count = std::min(rows.rows, inspected_rows);
    for (int64_t row = 0; row < count && pattern.distinct; ++row) {
        const double value = rows.at(row, column);
        if (value != std::trunc(value)) return {false, false};
        pattern.distinct = seen.insert(value).second;
        pattern.rising = pattern.rising && (row == 0 || value > rows.at(row - 1, column));
    }
    const auto [least, most] = std::minmax_element(seen.begin(), seen.end());
    if (!pattern.distinct || count == 0) return pattern;
    pattern.gapless = *most - *least + 1 == count;
    pattern.long_codes = *least >= 1e4 && exact(*least).size() == exact(*most).size();
    return pattern;
}

} // namespace

void check_for_ids(const Heading &heading, const Columns &features, const Matrix &rows,
                   Names &warnings) {
    Names certain;
    Names possible;
    for (size_t i = 0; i < features.size(); ++i) {
        const std::string name = heading.title(features[i]);
        const Pattern pattern = inspect(rows, i);
        const bool ordered = pattern.distinct && rows.rows >= rows_to_show_order;
        const bool counts = ordered && pattern.gapless;
        if ((pattern.whole && is_id_name(name)) ||
            (counts && !heading.is_array && features.size() > 1))
            certain.push_back(name);
        else if (counts || (ordered && (pattern.rising || pattern.long_codes)) ||
                 (pattern.distinct && rows.rows >= rows_to_show_uniqueness))
            possible.push_back(name);
        if (pattern.whole && is_label_name(name))
            warnings.push_back(concat(heading.file, ": column ", quote(name),
                                      " is used as a feature. If it holds the classes, give it to "
                                      "--label-column or --ignore-columns"));
    }
    if (!certain.empty())
        throw Failure(concat(heading.file, ": an id or a row count is not a feature, and these ",
                             "columns look like one: ", quote_some(certain), ". Leave them out ",
                             "with --ignore-columns, or name the features with --columns"));
    if (!possible.empty())
        warnings.push_back(concat(heading.file, ": these features hold a different whole number ",
                                  "in every row, like an id: ", quote_some(possible),
                                  ". Leave ids out with --ignore-columns"));
}

} // namespace evenly::cli
