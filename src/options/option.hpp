// One line of the table of options, and what any struct of options gets from its lines.
#pragma once

#include <cstddef>

#include "base/span.hpp"
#include "base/status.hpp"
#include "evenly/options.h"

namespace evenly {

enum class Storage : uint8_t { int32, uint32, int64, uint64, real };

struct Field {
    const char *name;
    uint16_t offset;
    Storage storage;
};

struct OptionValues {
    int32_t type; // EVENLY_OPTION_*
    double least, most;
    const char *rule = nullptr; // the range in words; a real needs it, as not every printf has %g
    const char *words = nullptr;
    double word_value = 0; // what a number's one word stands for

    constexpr OptionValues or_word(const char *word, double value) const {
        return {type, least, most, rule, word, value};
    }
    bool is_word(double value) const {
        return type != EVENLY_OPTION_CHOICE && words != nullptr && value == word_value;
    }
};

struct Defaults {
    double usual;
    double paper = usual;
};

struct Option {
    Field field;
    int32_t topic; // EVENLY_TOPIC_*
    Defaults defaults;
    OptionValues values;
    const char *help;
    const char *short_name = nullptr;

    // `options` is the struct that has the field.
    double get(const void *options) const;
    void set(void *options, double value) const; // one that the field can hold
    size_t size() const {
        return field.storage == Storage::int32 || field.storage == Storage::uint32 ? 4 : 8;
    }
    // `name` is what the message calls it.
    [[nodiscard]] Status check(double value, const char *name, Error *error) const;
    // Its range in words.
    void describe(Span<char> text) const;
};

using OptionTable = Span<const Option>;

// table.cpp has one for each struct. A program links only those that it uses.
template <class Options> OptionTable table_of();

// The option that chooses the others' defaults.
struct PresetOptions {
    uint32_t struct_size;
    int32_t preset;
};

void set_defaults(OptionTable table, void *options, int32_t preset);
[[nodiscard]] Status check_options(OptionTable table, const void *options, Error *error);
// Whether two structs agree on every option of these topics.
bool same_options(OptionTable table, const void *a, const void *b, int32_t topics);

template <class Options> Options defaults(int32_t preset = EVENLY_PRESET_DEFAULT) {
    Options options{};
    options.struct_size = sizeof options;
    set_defaults(table_of<Options>(), &options, preset);
    return options;
}

template <class Options> [[nodiscard]] Status check_options(const Options &options, Error *error) {
    return check_options(table_of<Options>(), &options, error);
}

template <class Options> bool same_options(const Options &a, const Options &b, int32_t topics) {
    return same_options(table_of<Options>(), &a, &b, topics);
}

template <> OptionTable table_of<PresetOptions>();
template <> OptionTable table_of<evenly_fit_options>();
template <> OptionTable table_of<evenly_weight_options>();
template <> OptionTable table_of<evenly_selection_options>();
template <> OptionTable table_of<evenly_collector_options>();
template <> OptionTable table_of<evenly_tune_options>();
template <> OptionTable table_of<evenly_risk_options>();
template <> OptionTable table_of<evenly_load_options>();
template <> OptionTable table_of<evenly_audit_options>();
template <> OptionTable table_of<evenly_weighing_options>();

// What selection starts from in place of the usual defaults. Its density is coarser than a fit's,
// which learns small clusters so well that their rows no longer look rare.
evenly_fit_options selection_fit_defaults();
evenly_weight_options selection_weight_defaults();
evenly_weight_options regression_weight_defaults(int32_t preset);

} // namespace evenly
