#include "naming/kinds.hpp"

#include "naming/text.hpp"

namespace evenly {

Status check_kinds(const Schema &given, const Schema &wanted, const char *whose, Error *error) {
    const char *own = given.names.begin(), *other = wanted.names.begin();
    for (int64_t column = 0; own != given.names.end() && other != wanted.names.end(); ++column) {
        if (compare_folded(trimmed(text_of(own)), trimmed(text_of(other))) != 0)
            return fail_at(error, EVENLY_BAD_DATA, -1, column,
                           "column %lld is named %s, but in %s it is %s; make the table like that, "
                           "which finds its columns by name",
                           lld(column), Quoted(own).finish(), whose, Quoted(other).finish());
        own += std::strlen(own) + 1;
        other += std::strlen(other) + 1;
    }
    for (int64_t column = 0; column < given.traits.size; ++column)
        if (!given.is_number(column) && given.kind(column) != wanted.kind(column))
            return fail_at(error, EVENLY_BAD_DATA, -1, column,
                           "column %lld holds %s, but in %s it holds %s", lld(column),
                           kind_name(given.kind(column)), whose, kind_name(wanted.kind(column)));
    return EVENLY_OK;
}

} // namespace evenly
