// A collector's random numbers. They depend on the stream so far, so that devices with one seed
// draw apart. Only the number of columns that rose counts, which is the same in any units and any
// order of the columns.
#pragma once

#include "base/random.hpp"
#include "collect/checks.hpp"
#include "collect/options.hpp"

namespace evenly {

class Draws {
  public:
    static Draws layout(Arena &arena, int64_t columns, const CollectorOptions &options) {
        Draws draws;
        draws.seeded_ = Random(options.seed).stream(budget_stream);
        draws.salt_ = mix(options.device) | 1;
        draws.previous_ = take_zeros<double>(arena, columns);
        return draws;
    }

    void stir(Span<const double> values, const Schema &schema, bool first) {
        uint64_t rose = 0;
        for (int64_t j = 0; j < values.size; ++j) {
            if (schema.is_number(j))
                rose += values[j] > previous_[j] ? 1 : 0;
            else if (schema.kind(j) == EVENLY_KIND_CATEGORY)
                rose += values[j] != previous_[j] ? 1 : 0;
            previous_[j] = values[j];
        }
        if (salt_ != 0 && !first) salt_ = mix(salt_ + 2 * rose) | 1;
    }

    Random random() const { return salt_ != 0 ? seeded_.stream(salt_) : seeded_; }

    void as_in_format_1() { salt_ = 0; }
    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.salt_, self.previous_);
    }

  private:
    Random seeded_;
    uint64_t salt_ = 0; // 0 for draws from the seed alone
    Span<double> previous_;
};

} // namespace evenly
