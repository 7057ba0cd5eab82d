// What a row holds beside its numbers, as a few facets that each take one level: a category's
// level, whether a value is a gap, a time's hour, its weekday.
//
// Networks see a level as a token. Each common level has its own, and a facet's rare levels share
// its last, within which they count by their shares.
#pragma once

#include "base/schema.hpp"

namespace evenly {

struct Vocabulary {
    static constexpr int32_t most_conditions = 64;    // facets that have tokens
    static constexpr int32_t most_facet_tokens = 256; // of one of them
    static constexpr int32_t most_tokens = 1024;

    enum Aspect : int32_t { level, gap, hour, weekday };

    struct Facet {
        int32_t column, aspect;
        int32_t first_level, end_level;
        int32_t first_token, end_token;

        bool has_tokens() const { return end_token > first_token; }
        // NaN where a gap leaves it without a level.
        double key(double value) const;
    };
    static constexpr int64_t facet_fields = 4; // the column, the aspect and the two ends

    Span<const int32_t> facets;
    Span<const double> keys;      // of the levels, rising within a facet
    Span<const int32_t> tokens;   // of the levels; -1 in a facet that has none
    Span<const float> log_shares; // of each level among those of its token
    Span<const float> token_shares;
    int32_t conditions = 0;
    double log_unseen = 0; // the chance of a level that no fitted row had

    int64_t size() const { return facets.size / facet_fields; }
    bool varies() const { return keys.size > size(); }
    int32_t token_count() const { return static_cast<int32_t>(token_shares.size); }
    Facet operator[](int64_t i) const;

    bool sizes_valid() const;
    bool values_valid(const Schema &schema, int64_t columns) const;

    // Writes a row's `conditions` tokens, and returns the log of the chance of its levels given
    // those. A token whose own chance is not to count is written as its complement.
    double read(const Schema &schema, Span<const double> values, Span<int32_t> out) const;
};

inline int32_t plain_token(int32_t token) { return token < 0 ? ~token : token; }

} // namespace evenly
