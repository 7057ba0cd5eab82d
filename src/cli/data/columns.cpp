#include "data/columns.hpp"

#include "failure.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

Names titles(const Heading &heading, const Columns &columns) {
    Names names;
    for (const size_t column : columns) names.push_back(heading.title(column));
    return names;
}

std::string describe_columns(const Heading &heading) {
    if (!heading.names.empty()) return concat("its columns are ", quote_some(heading.names));
    return concat("it has no header, and its columns are numbered 0 to ", heading.width - 1);
}

class ColumnIndex {
  public:
    explicit ColumnIndex(const Heading &heading) : heading_(heading) {
        for (size_t column = 0; column < heading.names.size(); ++column) {
            exact_[heading.title(column)].push_back(column);
            folded_[lowercase(heading.title(column))].push_back(column);
        }
    }

    Columns named(const std::string &name) const {
        if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
        const auto found = folded_.find(lowercase(trim(name)));
        return found == folded_.end() ? Columns() : found->second;
    }

    Columns all(const std::string &name, std::string_view flag) const {
        if (Columns found = named(name); !found.empty()) return found;
        const double number = is_plain_integer(name) ? parse_number(name).value_or(-1) : -1;
        if (number >= 0 && number < static_cast<double>(heading_.width))
            return {static_cast<size_t>(number)};
        throw Failure(concat(heading_.file, " has no column ", quote(name), " for ", flag, "; ",
                             describe_columns(heading_)));
    }

    size_t only(const Columns &found) const {
        if (found.size() == 1) return found[0];
        throw Failure(concat(heading_.file, ": columns ", found[0], " and ", found[1],
                             " have a duplicate name, ", quote(heading_.title(found[0])),
                             "; rename one, or give its number to --ignore-columns"));
    }

  private:
    const Heading &heading_;
    std::unordered_map<std::string, Columns> exact_;
    std::unordered_map<std::string, Columns> folded_;
};

// What the flags leave, in the order of --columns or else of the file.
Selection apply_request(const Heading &heading, const ColumnIndex &index,
                        const ColumnRequest &request) {
    Selection selection;
    std::vector<bool> taken(heading.width);
    if (request.label) {
        selection.text = index.only(index.all(*request.label, "--label-column"));
        taken[*selection.text] = true;
    }
    for (const std::string &name : request.ignored)
        for (const size_t column : index.all(name, "--ignore-columns")) taken[column] = true;
    for (const std::string &name : request.wanted) {
        const size_t column = index.only(index.all(name, "--columns"));
        if (taken[column])
            throw UsageError(concat("--columns names ", quote(name), ", which is also the label, ",
                                    "ignored, or named twice"));
        taken[column] = true;
        selection.numbers.push_back(column);
    }
    for (size_t column = 0; request.wanted.empty() && column < heading.width; ++column)
        if (!taken[column] && !is_index_column(heading, column))
            selection.numbers.push_back(column);
    return selection;
}

Columns match_by_name(const Heading &heading, const ColumnIndex &index, const Columns &offered,
                      const KnownColumns &known) {
    std::vector<bool> unused(heading.width);
    for (const size_t column : offered) unused[column] = true;
    if (is_index_column(heading, 0)) unused[0] = true;
    Columns matched;
    Names missing;
    for (const std::string &name : known.names) {
        Columns found = index.named(name);
        const auto is_out = [&unused](size_t column) { return !unused[column]; };
        found.erase(std::remove_if(found.begin(), found.end(), is_out), found.end());
        if (found.empty()) {
            missing.push_back(name);
            continue;
        }
        matched.push_back(index.only(found));
        unused[matched.back()] = false;
    }
    if (missing.empty()) return matched;
    throw Failure(concat(heading.file, " is missing ", counted(missing.size(), "column"), " of ",
                         known.origin, ": ", quote_some(missing), ". Columns are matched by name, ",
                         "and these are on offer: ", quote_some(titles(heading, offered))));
}

void refuse_text(const Heading &heading, const Columns &features) {
    Columns text;
    for (const size_t column : features)
        if (!heading.text_samples[column].empty()) text.push_back(column);
    if (text.empty() || heading.is_array) return;
    if (text.size() == heading.width && heading.names.empty())
        throw Failure(concat(heading.file, " has no rows of numbers, only text such as ",
                             quote(heading.text_samples[0]),
                             "; if it is not empty, check --delimiter"));
    throw Failure(concat(heading.file, ": ", text.size() == 1 ? "column " : "columns ",
                         quote_some(titles(heading, text)), text.size() == 1 ? " holds" : " hold",
                         " text, such as ", quote(heading.text_samples[text[0]]),
                         ", and features must be numbers; choose them with --columns, leave ",
                         "columns out with --ignore-columns, or name a --label-column"));
}

void check_features(const Heading &heading, const Columns &features) {
    if (features.empty())
        throw Failure(concat(heading.file, " has no columns left to use as features"));
    if (features.size() > EVENLY_MAX_COLUMNS)
        throw Failure(concat(heading.file, " has ", features.size(), " columns; the limit is ",
                             EVENLY_MAX_COLUMNS));
    refuse_text(heading, features);
    std::unordered_map<std::string, size_t> seen;
    for (const size_t column : features) {
        const std::string name = heading.title(column);
        if (name.size() > EVENLY_MAX_NAME_BYTES)
            throw Failure(concat(heading.file, ": the name of column ", column, " is longer than ",
                                 "the limit of ", EVENLY_MAX_NAME_BYTES, " bytes; shorten it"));
        const auto [earlier, is_new] = seen.try_emplace(name, column);
        if (!is_new) ColumnIndex(heading).only({earlier->second, column});
    }
}

} // namespace

size_t find_column(const Heading &heading, const std::string &name, std::string_view flag) {
    const ColumnIndex index(heading);
    return index.only(index.all(name, flag));
}

bool is_index_column(const Heading &heading, size_t column) {
    if (heading.names.size() < 2) return false;
    // Read by pandas and written again, an index is named "Unnamed: 0", then "Unnamed: 0.1".
    const std::string &name = heading.names[column];
    return (column == 0 && name.empty()) || name == "Unnamed: 0" ||
           starts_with(name, "Unnamed: 0.");
}

Selection choose_columns(const Heading &heading, const ColumnRequest &request,
                         const KnownColumns *known, Names &warnings) {
    const ColumnIndex index(heading);
    Selection selection = apply_request(heading, index, request);
    const bool by_name = known != nullptr && !known->names.empty() && !heading.names.empty();
    if (by_name) selection.numbers = match_by_name(heading, index, selection.numbers, *known);
    check_features(heading, selection.numbers);
    if (known == nullptr || by_name) return selection;

    if (selection.numbers.size() != known->count)
        throw Failure(concat(heading.file, " has ", counted(selection.numbers.size(), "column"),
                             " but ", known->origin, " has ", known->count,
                             "; choose them with --columns or --ignore-columns"));
    if (!known->names.empty())
        warnings.push_back(concat(heading.file, " has no column names, so its columns are taken ",
                                  "in order as ", quote_some(known->names)));
    return selection;
}

} // namespace evenly::cli
