#include "base/schema.hpp"

#include <algorithm>

namespace evenly {

int64_t Schema::numbers(int64_t columns) const {
    for (int64_t column = 0; column < traits.size; ++column) columns -= is_number(column) ? 0 : 1;
    return columns;
}

bool Schema::takes_gaps() const {
    return of_stream || std::any_of(traits.begin(), traits.end(),
                                    [](uint8_t own) { return (own & gaps_bit) != 0; });
}

bool Schema::is_only_numbers() const {
    return !takes_gaps() && numbers(traits.size) == traits.size;
}

bool Schema::valid(int64_t columns) const {
    for (int64_t column = 0; column < traits.size; ++column)
        if (kind(column) == EVENLY_KIND_AUTO || date_order(column) > DateOrder::month_first)
            return false;
    return (traits.empty() || traits.size == columns) &&
           (markers.empty() || markers[markers.size - 1] == '\0');
}

bool Schema::same_kinds(const Schema &other) const {
    for (int64_t column = 0; column < std::min(traits.size, other.traits.size); ++column)
        if (kind(column) != other.kind(column)) return false;
    return traits.size == other.traits.size;
}

Schema Schema::copy(Arena &arena) const {
    if (is_plain()) return {};
    const Span<uint8_t> own_traits = arena.take<uint8_t>(traits.size);
    const Span<char> own_markers = arena.take<char>(markers.size);
    if (!arena.placing()) return {traits, {}, markers, {}, of_stream};
    for (int64_t column = 0; column < traits.size; ++column)
        own_traits[column] = of_stream ? (traits[column] | gaps_bit) & ~single_bit : traits[column];
    std::copy(markers.begin(), markers.end(), own_markers.begin());
    return {own_traits, {}, own_markers, {}, of_stream};
}

const char *kind_name(int32_t kind) {
    return kind == EVENLY_KIND_NUMBER     ? "numbers"
           : kind == EVENLY_KIND_CATEGORY ? "categories"
                                          : "times";
}

} // namespace evenly
