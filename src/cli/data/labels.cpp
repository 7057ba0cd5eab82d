#include "data/labels.hpp"

#include "failure.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace evenly::cli {
namespace {

// One spelling for each number. Long integers keep their digits, which a double would lose.
std::string canonical(const std::string &label) {
    const auto value = parse_number(label);
    if (!value || (is_plain_integer(label) && std::abs(*value) >= 0x1p53)) return label;
    return exact(*value);
}

// NA may be a name among names, but not among numbers.
void refuse_missing(const TextColumn &labels, bool among_numbers) {
    for (size_t i = 0; i < labels.spellings.size(); ++i) {
        const std::string &label = labels.spellings[i];
        if (label.empty() || label == "nan" || label == "NaN" ||
            (among_numbers && marks_missing(label)))
            throw Failure(concat(labels.where(i), ": the label is ",
                                 label.empty() ? "empty" : concat("missing (", quote(label), ")"),
                                 "; give the row a label, or drop it"));
        if (label.size() > EVENLY_MAX_NAME_BYTES || label.find('\0') != std::string::npos)
            throw Failure(concat(labels.where(i), ": the label holds a NUL, or is longer than the ",
                                 "limit of ", EVENLY_MAX_NAME_BYTES, " bytes"));
    }
}

Names numbers_in_order(const TextColumn &labels) {
    std::set<std::pair<double, std::string>> names;
    bool fractional = false;
    for (const std::string &label : labels.spellings) {
        const double value = parse_number(label).value_or(0);
        fractional = fractional || value != std::trunc(value);
        names.emplace(value, canonical(label));
    }
    if (fractional && names.size() > 10 && 2 * names.size() > labels.codes.size())
        throw Failure(concat(labels.file, " has ", names.size(), " different labels in ",
                             labels.codes.size(), " rows, so they are measurements, not classes; ",
                             "put them in bins, or use evenly tune --regression"));
    Names ordered;
    for (const auto &entry : names) ordered.push_back(entry.second);
    return ordered;
}

// A slip of the keyboard makes a class of its own, which balancing then weighs heavily.
void warn_of_slips(const TextColumn &labels, Names &warnings) {
    std::vector<int64_t> rows(labels.spellings.size());
    for (const int32_t code : labels.codes) ++rows[code];
    std::unordered_map<std::string, size_t> alike;
    Names lone;
    bool told = false;
    for (size_t i = 0; i < rows.size(); ++i) {
        const std::string &label = labels.spellings[i];
        if (rows[i] == 1) lone.push_back(label);
        std::string key = lowercase(label);
        key.erase(key.find_last_not_of(".,;") + 1);
        const auto [first, is_new] = alike.try_emplace(key, i);
        if (is_new || told || key.size() < 2) continue;
        told = true;
        warnings.push_back(concat(labels.where(i), ": ", quote(label), " and ",
                                  quote(labels.spellings[first->second]), " differ only in letter ",
                                  "case or punctuation, and count as two classes"));
    }
    if (!lone.empty())
        warnings.push_back(concat(labels.file, ": these labels have one row each; check their ",
                                  "spelling: ", quote_some(lone)));
}

} // namespace

Classes find_classes(const TextColumn &labels, Names &warnings) {
    const Names &spellings = labels.spellings;
    const auto is_number = [](const std::string &label) {
        return std::isfinite(parse_number(label).value_or(HUGE_VAL));
    };
    const bool numeric = std::any_of(spellings.begin(), spellings.end(), is_number) &&
                         std::all_of(spellings.begin(), spellings.end(), [&](const auto &label) {
                             return is_number(label) || marks_missing(label);
                         });
    refuse_missing(labels, numeric);
    Names names = numeric ? numbers_in_order(labels) : spellings;
    if (names.size() > EVENLY_MAX_CLASSES)
        throw Failure(concat(labels.file, " has ", names.size(), " different labels; the limit is ",
                             EVENLY_MAX_CLASSES, " classes"));
    if (!numeric) {
        std::sort(names.begin(), names.end());
        warn_of_slips(labels, warnings);
    }
    return {static_cast<int32_t>(names.size()), std::move(names)};
}

ClassMatcher::ClassMatcher(Classes classes, std::string origin)
    : classes_(std::move(classes)), origin_(std::move(origin)) {
    for (int32_t i = 0; i < classes_.count; ++i) numbers_.try_emplace(classes_.name(i), i);
    for (int32_t i = 0; i < classes_.count; ++i)
        numbers_.try_emplace(canonical(classes_.name(i)), i);
}

int32_t ClassMatcher::find(const std::string &label) const {
    auto found = numbers_.find(label);
    if (found == numbers_.end()) found = numbers_.find(canonical(label));
    return found == numbers_.end() ? -1 : found->second;
}

std::vector<int32_t> ClassMatcher::match(const TextColumn &labels) const {
    std::vector<int32_t> class_of_spelling;
    for (size_t i = 0; i < labels.spellings.size(); ++i) {
        class_of_spelling.push_back(find(labels.spellings[i]));
        if (class_of_spelling.back() >= 0 || classes_.open) continue;
        throw Failure(concat(labels.where(i), ": unknown label ", quote(labels.spellings[i]),
                             " was not seen in ", origin_, ", whose classes are ",
                             classes_.names.empty() ? concat("0 to ", classes_.count - 1)
                                                    : quote_some(classes_.names),
                             "; correct it, drop the row, or fit again with it"));
    }
    std::vector<int32_t> classes;
    classes.reserve(labels.codes.size());
    for (const int32_t code : labels.codes) classes.push_back(class_of_spelling[code]);
    return classes;
}

} // namespace evenly::cli
