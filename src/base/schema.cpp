#include "base/schema.hpp"

#include <algorithm>

namespace evenly {

int64_t Schema::numbers(int64_t columns) const {
    for (int64_t column = 0; column < traits.size; ++column) columns -= is_number(column) ? 0 : 1;
    return columns;
}

bool Schema::takes_gaps() const {
    return std::any_of(traits.begin(), traits.end(),
                       [](uint8_t own) { return (own & gaps_bit) != 0; });
}

bool Schema::is_plain() const {
    return markers.empty() && !takes_gaps() && numbers(traits.size) == traits.size;
}

bool Schema::valid(int64_t columns) const {
    for (int64_t column = 0; column < traits.size; ++column)
        if (kind(column) == EVENLY_KIND_AUTO || date_order(column) > DateOrder::month_first)
            return false;
    return (traits.empty() || traits.size == columns) &&
           (markers.empty() || markers[markers.size - 1] == '\0');
}

Schema Schema::copy(Arena &arena, bool of_stream) const {
    if (is_plain() && !of_stream) return {};
    const Span<uint8_t> own_traits = arena.take<uint8_t>(traits.size);
    const Span<char> own_markers = arena.take<char>(markers.size);
    if (!arena.placing()) return {traits, {}, markers};
    for (int64_t column = 0; column < traits.size; ++column)
        own_traits[column] = traits[column] | (of_stream ? gaps_bit : 0);
    std::copy(markers.begin(), markers.end(), own_markers.begin());
    return {own_traits, {}, own_markers};
}

const char *kind_name(int32_t kind) {
    return kind == EVENLY_KIND_NUMBER     ? "numbers"
           : kind == EVENLY_KIND_CATEGORY ? "categories"
                                          : "times";
}

} // namespace evenly
