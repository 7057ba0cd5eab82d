#include "data/columns.hpp"

#include "blame.hpp"

#include <algorithm>
#include <utility>

namespace evenly::cli {
namespace {

// A first column without a name keeps none, unless names are sought: it is an index.
ColumnSet offer_of(const Heading &heading, bool by_name) {
    ColumnSet offer = {static_cast<int64_t>(heading.width), {}, heading.file};
    for (size_t column = 0; column < heading.names.size(); ++column)
        offer.names.push_back(column == 0 && !by_name ? heading.names[0] : heading.title(column));
    return offer;
}

// Each that has the name in any letter case, as --ignore-columns takes them.
Columns all_named(const Heading &heading, const std::string &name) {
    Columns exactly;
    Columns nearly;
    for (size_t column = 0; column < heading.names.size(); ++column) {
        if (heading.title(column) == name) exactly.push_back(column);
        if (lowercase(heading.title(column)) == lowercase(name)) nearly.push_back(column);
    }
    return exactly.empty() ? nearly : exactly;
}

void refuse_text(const Heading &heading, const Columns &features) {
    Names text;
    std::string sample;
    for (const size_t column : features) {
        if (heading.text_samples[column].empty()) continue;
        if (text.empty()) sample = heading.text_samples[column];
        text.push_back(heading.title(column));
    }
    if (text.empty() || heading.is_array) return;
    if (text.size() == heading.width && heading.names.empty())
        throw Failure(concat(heading.file, " has no rows of numbers, only text such as ",
                             quote(sample), "; if it is not empty, check --delimiter"));
    throw Failure(concat(heading.file, ": ", text.size() == 1 ? "column " : "columns ",
                         quote_some(text), text.size() == 1 ? " holds" : " hold", " text, such as ",
                         quote(sample),
                         ", and features must be numbers; choose them with --columns, leave ",
                         "columns out with --ignore-columns, or name a --label-column"));
}

void check_features(const Heading &heading, const Columns &features) {
    if (features.size() > EVENLY_MAX_COLUMNS)
        throw Failure(concat(heading.file, " has ", features.size(), " columns; the limit is ",
                             EVENLY_MAX_COLUMNS));
    refuse_text(heading, features);
}

} // namespace

size_t find_column(const Heading &heading, const std::string &name, std::string_view flag) {
    try {
        if (!heading.names.empty()) return offer_of(heading, true).match({1, {name}})[0];
    } catch (const Error &error) {
        if (error.column() >= 0) throw Failure(error.what());
    }
    const double number = is_plain_integer(name) ? parse_number(name).value_or(-1) : -1;
    if (number >= 0 && number < static_cast<double>(heading.width))
        return static_cast<size_t>(number);
    throw Failure(concat(
        heading.file, " has no column ", quote(name), " for ", flag, "; ",
        heading.names.empty()
            ? concat("it has no header, and its columns are numbered 0 to ", heading.width - 1)
            : concat("its columns are ", quote_some(heading.names))));
}

Columns usual_columns(const Heading &heading) {
    const auto chosen = offer_of(heading, false).match({});
    return {chosen.begin(), chosen.end()};
}

ColumnChoice choose_columns(const Heading &heading, const ColumnRequest &request,
                            const ColumnSet *known, Names &warnings) {
    ColumnChoice choice;
    std::vector<uint8_t> left_out(heading.width);
    if (request.label) {
        choice.text = find_column(heading, *request.label, "--label-column");
        left_out[*choice.text] = 1;
    }
    for (const std::string &name : request.ignored) {
        const Columns named = all_named(heading, name);
        if (named.empty()) left_out[find_column(heading, name, "--ignore-columns")] = 1;
        for (const size_t column : named) left_out[column] = 1;
    }
    for (const std::string &name : request.wanted) {
        choice.numbers.push_back(find_column(heading, name, "--columns"));
        if (std::exchange(left_out[choice.numbers.back()], 1) != 0)
            throw UsageError(concat("--columns names ", quote(name), ", which is also the label, ",
                                    "ignored, or named twice"));
    }
    if (!request.wanted.empty()) std::fill(left_out.begin(), left_out.end(), 1);
    for (const size_t column : choice.numbers) left_out[column] = 0;

    const ColumnSet wanted = known != nullptr ? *known : ColumnSet();
    const bool by_name = !wanted.names.empty() && !heading.names.empty();
    const bool as_listed = !request.wanted.empty() && !by_name;
    try {
        // Listed columns are features even if they look like an index.
        const auto listed = static_cast<int64_t>(choice.numbers.size());
        const auto chosen =
            offer_of(heading, by_name || as_listed)
                .match(as_listed && known == nullptr ? ColumnSet{listed} : wanted, left_out);
        if (!as_listed) choice.numbers.assign(chosen.begin(), chosen.end());
    } catch (const Error &error) {
        throw Failure(concat(error.what(),
                             by_name ? "" : "; choose columns with --columns or --ignore-columns"));
    }
    check_features(heading, choice.numbers);
    if (!wanted.names.empty() && !by_name)
        warnings.push_back(concat(heading.file, " has no column names, so its columns are taken ",
                                  "in order as ", quote_some(wanted.names)));
    return choice;
}

} // namespace evenly::cli
