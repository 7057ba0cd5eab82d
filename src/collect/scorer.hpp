// The model that a collector uses, and the densities that it gives a few rows at a time.
#pragma once

#include "collect/profile.hpp"
#include "collect/shape.hpp"
#include "model/api.hpp"

namespace evenly {

struct Learner;

struct Scored {
    double log_density = 0; // NaN without a model, and minus infinity for a new class
    double weight_density = 0;
    int32_t label = 0;
    bool is_new_class = false;
};

class Scorer {
  public:
    static constexpr int64_t chunk_rows = 64;

    // `scratch` is in bytes, for any model that it will use.
    static Scorer layout(Arena &arena, int64_t classes, int64_t scratch);

    void use(const Model &next);

    // Up to a chunk of checked rows.
    [[nodiscard]] Status score(const MatrixView &rows, Labels labels, Error *error);
    Scored scored(int64_t i, int32_t label) const;
    int64_t scratch_bytes() const { return scratch_.size; }

    const Model *model = nullptr; // null before a cold start's first
    Profile profile;
    Learner *learner = nullptr; // null with a fixed model

  private:
    bool is_new_class(int32_t label) const;

    Span<double> log_density_;
    Span<double> weight_density_;
    Span<int32_t> known_labels_;
    Memory scratch_;
};

} // namespace evenly
