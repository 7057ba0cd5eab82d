// Tells a true minority from wrong labels. Both have another class's look, but a wrongly labelled
// row is like that class's rows in every other way too. So a row's *support* is how much more a
// probe that ignores the look favours its label than it does for those rows, in their standard
// deviations. For a wrong label that is about a standard normal draw.
#pragma once

#include "base/arena.hpp"
#include "base/dense.hpp"

namespace evenly {

class LabelCheck {
  public:
    LabelCheck() = default;
    LabelCheck(Arena &arena, int64_t classes);

    void start();
    // The probe's scores for a row whose look is its label.
    void add_usual(int32_t label, Span<const double> scores);
    // After the last of those. `lead` is the label's score less the look's.
    double support(int32_t label, int32_t look, double lead) const;

    // The support of each minority row.
    void add_minority(int32_t label, double support);
    // After the last of those. Whether they have more support than wrong labels would.
    bool finds_true_minority() const;
    // The share of its group's weight that a minority row keeps.
    double trust(int32_t label, double support) const;
    bool suspects(int32_t label, double support) const {
        return support < 0 || trust(label, support) < 0.5;
    }

  private:
    struct Moments {
        double count = 0, sum = 0, squares = 0;

        void add(double value);
    };

    Dense<Moments> leads_; // [look][label], among the usual rows
    Span<Moments> class_supports_;
    Moments supports_;
    double unsupported_ = 0; // minority rows below 0
};

} // namespace evenly
