#include "data/labels.hpp"

#include "blame.hpp"

#include <algorithm>
#include <cmath>

namespace evenly::cli {
namespace {

// Calls `work` with the labels as the library takes them, and puts a failure at its line.
template <class Work> auto with_cells(const TextColumn &labels, Work work) {
    try {
        const detail::CStrings cells(labels.spellings);
        return work(evenly_labels{sizeof(evenly_labels), EVENLY_VALUES_CELLS, cells.get(),
                                  static_cast<int64_t>(labels.spellings.size()),
                                  labels.codes.data(), static_cast<int64_t>(labels.codes.size())});
    } catch (const Error &error) {
        if (error.row() < 0) throw Failure(concat(labels.file, ": ", error.what()));
        throw BadRow(with_place(error, labels.where(labels.codes[error.row()])), error.row());
    }
}

void refuse_measurements(const TextColumn &labels) {
    bool fractional = false;
    for (const std::string &label : labels.spellings) {
        const auto value = parse_number(label);
        if (!value) return;
        fractional = fractional || *value != std::trunc(*value);
    }
    const size_t count = labels.spellings.size();
    if (fractional && count > 10 && 2 * count > labels.codes.size())
        throw Failure(concat(labels.file, " has ", count, " different labels in ",
                             labels.codes.size(), " rows, so they are measurements, not classes; ",
                             "put them in bins, or give --regression to weigh or tune"));
}

void warn_of_targets(const TextColumn &labels, Names &warnings) {
    if (!with_cells(labels, Classes::are_targets)) return;
    warnings.push_back(concat(labels.file, ": the labels look like a number to predict, but each ",
                              "of their values is taken for a class; to favour rare values, give ",
                              "--regression to weigh or tune"));
}

// A slip of the keyboard makes a class of its own, which balancing then weighs heavily.
void warn_of_slips(const TextColumn &labels, const Classes &classes,
                   const std::vector<int32_t> &numbers, Names &warnings) {
    std::vector<int64_t> rows(classes.count);
    for (const int32_t number : numbers) ++rows[number];
    std::unordered_map<std::string, int32_t> alike;
    Names lone;
    bool told = false;
    for (int32_t number = 0; number < classes.count; ++number) {
        const std::string &name = classes.names[number];
        const auto value = parse_number(name);
        if (rows[number] == 1 && !value) lone.push_back(name);
        std::string key = value ? exact(*value) : lowercase(trim(name));
        key.erase(key.find_last_not_of(".,;") + 1);
        const auto [first, is_new] = alike.try_emplace(key, number);
        if (is_new || told || (key.size() < 2 && !value)) continue;
        told = true;
        const int32_t rarer = rows[number] < rows[first->second] ? number : first->second;
        const auto row = std::find(numbers.begin(), numbers.end(), rarer) - numbers.begin();
        warnings.push_back(
            concat(labels.where(labels.codes[row]), ": ", quote(name), " and ",
                   quote(classes.names[first->second]), " differ only in ",
                   value ? "how the number is written" : "letter case, spaces or punctuation",
                   ", and count as two classes"));
    }
    if (!lone.empty())
        warnings.push_back(concat(labels.file, ": these labels have one row each; check their ",
                                  "spelling: ", quote_some(lone)));
}

} // namespace

Classes find_classes(const TextColumn &labels, std::vector<int32_t> &numbers, Names &warnings) {
    refuse_measurements(labels);
    warn_of_targets(labels, warnings);
    Classes classes = with_cells(
        labels, [&](const evenly_labels &cells) { return Classes::find(cells, numbers); });
    warn_of_slips(labels, classes, numbers, warnings);
    return classes;
}

std::vector<int32_t> match_classes(const Classes &classes, const TextColumn &labels) {
    return with_cells(labels, [&](const evenly_labels &cells) { return classes.match(cells); });
}

} // namespace evenly::cli
