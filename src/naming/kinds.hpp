// Whether rows hold what a model, a collector or other rows do.
#pragma once

#include "base/schema.hpp"

namespace evenly {

// For schemas of one width. Numbers may stand for any kind. Names count where both have them.
// `whose` is what a message calls the owner of `wanted`.
[[nodiscard]] Status check_kinds(const Schema &given, const Schema &wanted, const char *whose,
                                 Error *error);

} // namespace evenly
