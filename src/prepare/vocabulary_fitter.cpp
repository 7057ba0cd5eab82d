#include "prepare/vocabulary_fitter.hpp"

#include <numeric>

#include "base/cycles.hpp"
#include "base/sort.hpp"
#include "evenly/fit.h"

namespace evenly {
namespace {

constexpr int32_t aspects = 4;
constexpr double least_token_rows = 10; // with fewer, a network would only learn them by heart

// The most levels that a facet can have in so many rows; 0 if the column has no such facet.
int64_t most_levels(const Schema &schema, int64_t column, int32_t aspect, int64_t rows) {
    const int32_t kind = schema.kind(column);
    if (kind == EVENLY_KIND_CATEGORY)
        return aspect == Vocabulary::level ? schema.most_levels(column, rows) : 0;
    if (aspect == Vocabulary::gap) return schema.has_gaps(column) ? 2 : 0;
    if (kind != EVENLY_KIND_TIME || aspect == Vocabulary::level) return 0;
    return aspect == Vocabulary::hour ? 24 : 7;
}

template <class Visit> void for_each_facet(const Schema &schema, int64_t rows, Visit visit) {
    for (int64_t column = 0; column < schema.traits.size; ++column)
        for (int32_t aspect = 0; aspect < aspects; ++aspect)
            if (const int64_t levels = most_levels(schema, column, aspect, rows); levels > 0)
                visit(levels);
}

} // namespace

VocabularyFitter VocabularyFitter::layout(Arena &lasting, Arena &work, const MatrixView &rows,
                                          int64_t sample_rows) {
    VocabularyFitter f;
    if (rows.schema.is_plain()) return f;
    int64_t facets = 0, levels = 0, tokens = 0;
    for_each_facet(rows.schema, sample_rows, [&](int64_t own) {
        ++facets;
        levels += own;
    });
    f.most_conditions_ =
        static_cast<int32_t>(std::min<int64_t>(facets, Vocabulary::most_conditions));
    f.most_facet_tokens_ =
        std::min<int32_t>(Vocabulary::most_facet_tokens,
                          Vocabulary::most_tokens / std::max<int32_t>(f.most_conditions_, 1));
    for_each_facet(rows.schema, sample_rows, [&](int64_t own) {
        tokens += std::min<int64_t>(own + 1, f.most_facet_tokens_);
    });
    if (levels > INT32_MAX) levels = INT64_MAX; // no memory is that large
    f.facets_ = lasting.take<int32_t>(facets * Vocabulary::facet_fields);
    f.keys_ = lasting.take<double>(levels);
    f.tokens_ = lasting.take<int32_t>(levels);
    f.log_shares_ = lasting.take<float>(levels);
    f.token_shares_ = lasting.take<float>(std::min<int64_t>(tokens, Vocabulary::most_tokens));
    f.row_tokens_ = lasting.take<int32_t>(sample_rows * f.most_conditions_);
    f.row_shares_ = lasting.take<float>(sample_rows);
    f.values_ = work.take<double>(std::max(sample_rows, rows.columns));
    f.order_ = work.take<int32_t>(sample_rows);
    return f;
}

Vocabulary VocabularyFitter::largest() const {
    return {facets_, keys_, tokens_, log_shares_, token_shares_, most_conditions_, 0};
}

void VocabularyFitter::start(const TrainingSample &sample) {
    sample_ = &sample;
    if (done()) return;
    vocabulary_ = {facets_.first(0),
                   keys_.first(0),
                   tokens_.first(0),
                   log_shares_.first(0),
                   token_shares_.first(0),
                   0,
                   -std::log(2 * static_cast<double>(sample.rows.size + 1))};
}

// A cycle counts only if the rows go round it, or every hour of a young stream would be new. Times
// without a date may keep to a part of the day.
bool VocabularyFitter::applies(int32_t column, int32_t aspect) const {
    if (most_levels(sample_->source.schema, column, aspect, 1) == 0) return false;
    const double low = sample_->low[column], high = sample_->high[column];
    const double days = (high - low) / day_length;
    if (aspect == Vocabulary::weekday) return days >= 6;
    return aspect != Vocabulary::hour || days >= (low >= 0 && high <= day_length ? 0.25 : 0.95);
}

void VocabularyFitter::add_facet(int32_t column, int32_t aspect) {
    Vocabulary &v = vocabulary_;
    const Vocabulary::Facet facet{column, aspect, 0, 0, 0, 0};
    Span<double> found = values_.first(0);
    for (int64_t i = 0; i < sample_->rows.size; ++i) {
        const double key = facet.key(sample_->source(sample_->rows[i], column));
        if (sample_->roles[i] != EVENLY_ROW_UNUSED && !std::isnan(key)) found[found.size++] = key;
    }
    sort(found);
    if (found.empty() || (aspect == Vocabulary::gap && found[found.size - 1] == 0)) return;

    // Each level's count takes the place of a key that has been read.
    const int64_t room = most_levels(sample_->source.schema, column, aspect, sample_->rows.size);
    Span<double> counts = values_.first(0);
    for (int64_t first = 0, end = 0; first < found.size && counts.size < room; first = end) {
        while (end < found.size && found[end] == found[first]) ++end;
        keys_[v.keys.size++] = found[first];
        counts[counts.size++] = static_cast<double>(end - first);
    }
    give_tokens(counts, static_cast<double>(found.size));
    for (const int64_t field : {int64_t{column}, int64_t{aspect}, v.keys.size, v.token_shares.size})
        facets_[v.facets.size++] = static_cast<int32_t>(field);
}

void VocabularyFitter::give_tokens(Span<const double> counts, double rows) {
    Vocabulary &v = vocabulary_;
    const Span<int32_t> tokens = tokens_.slice(v.tokens.size, counts.size);
    const Span<float> log_shares = log_shares_.slice(v.tokens.size, counts.size);
    v.tokens.size = v.log_shares.size = v.keys.size;
    const Span<int32_t> order = order_.first(counts.size);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int32_t a, int32_t b) {
        return std::pair(-counts[a], a) < std::pair(-counts[b], b);
    });
    const auto add_token = [&](double count) {
        token_shares_[v.token_shares.size] = static_cast<float>(count / (rows + 0.5));
        return static_cast<int32_t>(v.token_shares.size++);
    };
    const bool has_tokens =
        counts.size > 1 && counts[order[0]] >= least_token_rows && v.conditions < most_conditions_;
    int64_t own = 0;
    for (double left = rows; has_tokens; ++own) {
        if (own == counts.size || own + 1 == most_facet_tokens_ ||
            counts[order[own]] < least_token_rows) {
            add_token(left + 0.5);
            rows = left;
            break;
        }
        tokens[order[own]] = add_token(counts[order[own]]);
        log_shares[order[own]] = 0;
        left -= counts[order[own]];
    }
    for (const int32_t level : order.slice(own, order.size - own)) {
        tokens[level] = has_tokens ? v.token_count() - 1 : -1;
        log_shares[level] = static_cast<float>(std::log(counts[level] / rows));
    }
    v.conditions += has_tokens ? 1 : 0;
}

void VocabularyFitter::step(int64_t budget) {
    const MatrixView &source = sample_->source;
    while (next_facet_ < aspects * source.columns) {
        const auto column = static_cast<int32_t>(next_facet_ / aspects);
        const auto aspect = static_cast<int32_t>(next_facet_++ % aspects);
        if (applies(column, aspect)) return add_facet(column, aspect);
    }
    const Span<double> values = values_.first(source.columns);
    for (const int64_t end = std::min(sample_->rows.size, row_ + budget); row_ < end; ++row_) {
        source.read(sample_->rows[row_], values);
        row_shares_[row_] = static_cast<float>(
            vocabulary_.read(source.schema, values, row_tokens_.row(row_, vocabulary_.conditions)));
    }
}

} // namespace evenly
