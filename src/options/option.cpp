#include "options/option.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace evenly {
namespace {

// Calls `use` with a value of the field's own type.
template <class Use> auto with_type(Storage storage, const Use &use) {
    if (storage == Storage::int32) return use(int32_t{});
    if (storage == Storage::uint32) return use(uint32_t{});
    if (storage == Storage::int64) return use(int64_t{});
    if (storage == Storage::uint64) return use(uint64_t{});
    return use(double{});
}

} // namespace

double Option::get(const void *options) const {
    return with_type(field.storage, [&](auto stored) {
        std::memcpy(&stored, static_cast<const char *>(options) + field.offset, sizeof stored);
        return static_cast<double>(stored);
    });
}

void Option::set(void *options, double value) const {
    with_type(field.storage, [&](auto stored) {
        stored = static_cast<decltype(stored)>(value);
        std::memcpy(static_cast<char *>(options) + field.offset, &stored, sizeof stored);
    });
}

void Option::describe(Span<char> text) const {
    const bool has_word = values.words != nullptr && values.type != EVENLY_OPTION_CHOICE;
    const char *before = has_word ? ", or " : "";
    const char *word = has_word ? values.words : "";
    if (values.type == EVENLY_OPTION_CHOICE && values.rule == nullptr) {
        int64_t used = std::snprintf(text.data, text.size, "one of ");
        for (const char *c = values.words; *c != '\0' && used + 2 < text.size; ++c)
            used += std::snprintf(&text[used], 3, *c == '|' ? ", " : "%c", *c);
    } else if (values.rule != nullptr) {
        std::snprintf(text.data, text.size, "%s%s%s", values.rule, before, word);
    } else {
        std::snprintf(text.data, text.size, "a whole number from %lld up to the limit of %lld%s%s",
                      lld(static_cast<int64_t>(values.least)),
                      lld(static_cast<int64_t>(values.most)), before, word);
    }
}

Status Option::check(double value, const char *name, Error *error) const {
    if ((value >= values.least && value <= values.most) || values.is_word(value)) return EVENLY_OK;
    char range[sizeof(evenly_option_info::range)];
    describe({range, sizeof range});
    if (values.type == EVENLY_OPTION_REAL)
        return fail(error, EVENLY_BAD_ARGUMENT, "%s is %g; it must be %s", name, value, range);
    const bool past_limit = values.type == EVENLY_OPTION_INTEGER && value > values.most;
    return fail(error, past_limit ? EVENLY_TOO_LARGE : EVENLY_BAD_ARGUMENT,
                "%s is %lld; it must be %s", name,
                lld(static_cast<int64_t>(std::clamp(value, -9e18, 9e18))), range);
}

void set_defaults(OptionTable table, void *options, int32_t preset) {
    for (const Option &option : table)
        option.set(options,
                   preset == EVENLY_PRESET_PAPER ? option.defaults.paper : option.defaults.usual);
}

Status check_options(OptionTable table, const void *options, Error *error) {
    for (const Option &option : table)
        EVENLY_TRY(option.check(option.get(options), option.field.name, error));
    return EVENLY_OK;
}

bool same_options(OptionTable table, const void *a, const void *b, int32_t topics) {
    return std::all_of(table.begin(), table.end(), [&](const Option &option) {
        return (option.topic & topics) == 0 || option.get(a) == option.get(b);
    });
}

} // namespace evenly
