#include "naming/columns.hpp"

#include <numeric>

namespace evenly {

void ColumnMatcher::operator()(Arena &arena) {
    order_ = arena.take<int32_t>(offered_.count);
    places_ = arena.take<int32_t>(wanted_.count);
    free_ = arena.take<uint8_t>(offered_.count);
}

// pandas and R write the row numbers first, with no name. Read by pandas, that column is named
// "Unnamed: 0", and after another round "Unnamed: 0.1". For Arrow, pandas has a name of its own.
bool is_index(const evenly_columns &columns, int32_t column) {
    if (columns.names == nullptr || columns.count < 2) return false;
    const char *name = columns.names[column];
    return (column == 0 && name[0] == '\0') || std::strcmp(name, "Unnamed: 0") == 0 ||
           std::strncmp(name, "Unnamed: 0.", 11) == 0 ||
           std::strncmp(name, "__index_level_", 14) == 0;
}

void ColumnMatcher::sort_names() {
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(), [this](int32_t a, int32_t b) {
        const int by_name = compare_folded(key(a), key(b));
        return by_name != 0 ? by_name < 0 : a < b;
    });
}

Status ColumnMatcher::take(const char *name, bool exactly, int32_t &column, Error *error) {
    const Text wanted = trimmed(text_of(name));
    const int32_t *next = std::partition_point(order_.begin(), order_.end(), [&](int32_t c) {
        return compare_folded(key(c), wanted) < 0;
    });
    column = -1;
    for (; next != order_.end() && compare_folded(key(*next), wanted) == 0; ++next) {
        if (free_[*next] == 0 || (exactly && std::strcmp(offered_.names[*next], name) != 0))
            continue;
        if (column >= 0)
            return fail_at(
                error, EVENLY_BAD_DATA, -1, *next,
                "%.200s: columns %lld and %lld have a duplicate name, %s; rename one, or leave "
                "it out",
                offered_.owner, lld(column), lld(*next), Quoted(offered_.names[column]).finish());
        column = *next;
    }
    if (column >= 0) free_[column] = 0;
    return EVENLY_OK;
}

// Exact names go first, so that a near one cannot take their columns.
Status ColumnMatcher::by_name(int32_t *chosen, Error *error) {
    NameList offer;
    for (int32_t column = 0; column < offered_.count; ++column)
        if (free_[column] != 0) offer.add(offered_.names[column]);
    NameList missing;
    int64_t missing_count = 0;
    for (const bool exactly : {true, false})
        for (int32_t i = 0; i < wanted_.count; ++i) {
            int32_t column = exactly ? -1 : places_[i];
            if (column < 0) EVENLY_TRY(take(wanted_.names[i], exactly, column, error));
            places_[i] = column;
            if (exactly || column >= 0) continue;
            missing.add(wanted_.names[i]);
            ++missing_count;
        }
    if (missing_count > 0)
        return fail(error, EVENLY_BAD_DATA,
                    "%s is missing %lld column%s of %s: %s. Columns are matched by name, and these "
                    "are on offer: %s",
                    offered_.owner, lld(missing_count), missing_count == 1 ? "" : "s",
                    wanted_.owner, missing.finish(), offer.finish());
    std::copy(places_.begin(), places_.end(), chosen);
    return EVENLY_OK;
}

Status ColumnMatcher::run(int32_t *chosen, int32_t &count, Error *error) {
    for (int32_t column = 0; column < offered_.count; ++column)
        free_[column] = offered_.left_out == nullptr || offered_.left_out[column] == 0;
    if (offered_.names != nullptr) sort_names();
    if (offered_.names != nullptr && wanted_.names != nullptr) {
        count = wanted_.count;
        return by_name(chosen, error);
    }
    // A model without names may have been fitted with the index among its columns.
    const bool takes_all = std::count(free_.begin(), free_.end(), 1) == wanted_.count;
    count = 0;
    for (int32_t column = 0; column < offered_.count; ++column)
        if (free_[column] != 0 && (takes_all || !is_index(offered_, column)))
            chosen[count++] = column;
    if (count == 0)
        return fail(error, EVENLY_BAD_DATA, "%.200s has no columns left to use as features",
                    offered_.owner);
    if (wanted_.count > 0 && count != wanted_.count)
        return fail(error, EVENLY_BAD_DATA, "%.150s has %lld column%s but %.150s has %lld",
                    offered_.owner, lld(count), count == 1 ? "" : "s", wanted_.owner,
                    lld(wanted_.count));
    for (int32_t i = 0, same = 0; offered_.names != nullptr && i < count; ++i)
        EVENLY_TRY(take(offered_.names[chosen[i]], true, same, error));
    return EVENLY_OK;
}

} // namespace evenly
