#include "prepare/vocabulary.hpp"

#include <cfloat>

#include "base/cycles.hpp"

namespace evenly {

double Vocabulary::Facet::key(double value) const {
    const bool missing = std::isnan(value);
    if (aspect == level) return missing ? HUGE_VAL : value;
    if (aspect == gap) return missing ? 1 : 0;
    return aspect == hour ? hour_of_day(value) : day_of_week(value);
}

Vocabulary::Facet Vocabulary::operator[](int64_t i) const {
    const Span<const int32_t> own = facets.row(i, facet_fields);
    const auto before = [&](int64_t field) { return i > 0 ? own[field - facet_fields] : 0; };
    return {own[0], own[1], before(2), own[2], before(3), own[3]};
}

bool Vocabulary::sizes_valid() const {
    return facets.size % facet_fields == 0 && tokens.size == keys.size &&
           log_shares.size == keys.size && token_shares.size <= most_tokens && conditions >= 0 &&
           conditions <= most_conditions && conditions <= token_shares.size;
}

bool Vocabulary::values_valid(const Schema &schema, int64_t columns) const {
    int32_t with_tokens = 0;
    Facet facet{};
    for (int64_t i = 0; i < size(); ++i) {
        facet = (*this)[i];
        if (facet.column < 0 || facet.column >= columns || facet.aspect < level ||
            facet.aspect > weekday ||
            (facet.aspect == level) != (schema.kind(facet.column) == EVENLY_KIND_CATEGORY) ||
            facet.end_level < facet.first_level || facet.end_level > keys.size ||
            facet.end_token < facet.first_token ||
            facet.end_token > facet.first_token + most_facet_tokens)
            return false;
        for (int32_t k = facet.first_level; k < facet.end_level; ++k)
            if (std::isnan(keys[k]) || (k > facet.first_level && keys[k] <= keys[k - 1]) ||
                !(log_shares[k] <= 0 && log_shares[k] > -100) ||
                (facet.has_tokens() &&
                 (tokens[k] < facet.first_token || tokens[k] >= facet.end_token)))
                return false;
        with_tokens += facet.has_tokens() ? 1 : 0;
    }
    return with_tokens == conditions && facet.end_token == token_count() && log_unseen <= 0 &&
           log_unseen > -100 &&
           std::all_of(token_shares.begin(), token_shares.end(),
                       [](float share) { return share >= FLT_MIN && share <= 1; });
}

double Vocabulary::read(const Schema &schema, Span<const double> values, Span<int32_t> out) const {
    int64_t unseen = 0; // at first every gap, and then less those that a facet counts
    for (int64_t column = 0; column < values.size; ++column)
        unseen += std::isnan(values[column]) && schema.kind(column) != EVENLY_KIND_CATEGORY ? 1 : 0;
    double sum = 0;
    for (int64_t i = 0, next = 0; i < size(); ++i) {
        const Facet facet = (*this)[i];
        const double key = facet.key(values[facet.column]);
        const double *end = keys.data + facet.end_level;
        const double *found = std::lower_bound(keys.data + facet.first_level, end, key);
        const bool known = found != end && *found == key;
        unseen += (known || std::isnan(key) ? 0 : 1) - (facet.aspect == gap && key == 1 ? 1 : 0);
        if (known) sum += log_shares[found - keys.data];
        if (facet.has_tokens())
            out[next++] = known ? tokens[found - keys.data] : ~(facet.end_token - 1);
    }
    return sum + static_cast<double>(unseen) * log_unseen;
}

} // namespace evenly
