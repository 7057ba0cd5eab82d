#include "arguments.hpp"

#include "files/numbers.hpp"
#include "files/records.hpp"

#include <algorithm>
#include <cfloat>
#include <charconv>

namespace evenly::cli {

const Range from_zero = {0, DBL_MAX, "that is 0 or more, and finite"};
const Range zero_to_one = {0, 1, "in [0, 1]"};

namespace {

double parse_in_range(const std::string &flag, const std::string &text, Range range) {
    const auto value = parse_number(text);
    if (value && *value >= range.least && *value <= range.most) return *value;
    throw UsageError(concat(flag, " takes a number ", range.description, ", not ", quote(text)));
}

Names names_of(const FlagGroup &group) {
    Names names;
    for (const Flag &flag : group.flags) names.push_back(flag.name);
    return names;
}

} // namespace

std::string choice_name(const Choices &choices, int32_t value) {
    for (const auto &[name, number] : choices)
        if (number == value) return name;
    return concat(value);
}

std::string choice_list(const Choices &choices) {
    std::string text;
    for (const auto &choice : choices) text += concat(text.empty() ? "" : "|", choice.first);
    return text;
}

int64_t parse_integer(const std::string &flag, const std::string &text, int64_t least,
                      int64_t most) {
    int64_t value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem == std::errc() && end == text.data() + text.size() && value >= least &&
        value <= most)
        return value;
    throw UsageError(concat(flag, " takes a whole number from ", least, " up to the limit of ",
                            most, ", not ", quote(text)));
}

bool Arguments::has_any(const FlagGroup &group) const {
    return std::any_of(group.flags.begin(), group.flags.end(),
                       [this](const Flag &flag) { return has(flag.name); });
}

const Names &Arguments::texts(const std::string &flag) const {
    if (!has(flag)) throw UsageError(concat(flag, " is required"));
    return given.at(flag);
}

const std::string &Arguments::text(const std::string &flag) const { return texts(flag).front(); }

Names Arguments::list(const std::string &flag) const {
    Names items;
    if (!has(flag)) return items;
    for (const std::string &value : given.at(flag)) {
        try {
            for (std::string &item : split_list(value)) items.push_back(std::move(item));
        } catch (const Failure &failure) {
            throw UsageError(concat(flag, " ", failure.what()));
        }
    }
    if (items.empty()) throw UsageError(concat(flag, " is empty; give values with commas between"));
    return items;
}

std::vector<double> Arguments::numbers(const std::string &flag, Range range) const {
    std::vector<double> values;
    for (const std::string &item : list(flag)) values.push_back(parse_in_range(flag, item, range));
    return values;
}

std::optional<double> Arguments::number(const std::string &flag, Range range) const {
    if (!has(flag)) return {};
    return parse_in_range(flag, text(flag), range);
}

std::optional<int64_t> Arguments::integer(const std::string &flag, int64_t least,
                                          int64_t most) const {
    if (!has(flag)) return {};
    return parse_integer(flag, text(flag), least, most);
}

std::optional<int32_t> Arguments::choice(const std::string &flag, const Choices &choices) const {
    if (!has(flag)) return {};
    for (const auto &[name, value] : choices)
        if (name == text(flag)) return value;
    throw UsageError(concat(flag, " takes ", choice_list(choices), ", not ", quote(text(flag))));
}

void Arguments::refuse(const Names &flags, std::string_view when) const {
    for (const std::string &flag : flags)
        if (has(flag)) throw UsageError(concat(flag, " has no effect ", when));
}

void Arguments::refuse(const FlagGroup &group, std::string_view when) const {
    refuse(names_of(group), when);
}

void Arguments::allow_one_of(const Names &flags) const {
    Names present;
    for (const std::string &flag : flags)
        if (has(flag)) present.push_back(flag);
    if (present.size() > 1)
        throw UsageError(concat("give ", present[0], " or ", present[1], ", not both"));
}

void Arguments::require_one_of(const Names &flags) const {
    allow_one_of(flags);
    require_any_of(flags);
}

void Arguments::require_any_of(const Names &flags) const {
    std::string wanted;
    for (const std::string &flag : flags) {
        if (has(flag)) return;
        wanted += concat(wanted.empty() ? "" : " or ", flag);
    }
    throw UsageError(concat(wanted, " is required"));
}

} // namespace evenly::cli
