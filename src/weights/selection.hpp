// Choosing a fixed number of distinct rows, and listing the heaviest.
#pragma once

#include "base/random.hpp"
#include "base/span.hpp"
#include "base/status.hpp"

namespace evenly {

[[nodiscard]] Status check_keep(int64_t keep, int64_t rows, Error *error);

// Turns log-weights into the probabilities min(1, c * w) that sum to `keep`. At least `keep` of
// them are finite; the rest are minus infinity. `work` is as long as `values`.
void to_inclusion_probabilities(Span<double> values, int64_t keep, Span<double> work);

// Fills `rows`, ascending, so that each row is among them with exactly its probability. The
// probabilities sum to the length of `rows`.
void draw_without_replacement(Span<const double> probabilities, Random random, Span<int64_t> rows);

// Fills `rows` with the heaviest, in order. Ties go by lowest log-density, which may be empty.
void list_heaviest(Span<const double> weights, Span<const double> log_density, Span<int64_t> rows);

} // namespace evenly
