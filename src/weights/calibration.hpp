// The fixed map from a row's log-density and label to its weight, and how it is found.
#pragma once

#include "base/arena.hpp"
#include "base/bytes.hpp"
#include "base/span.hpp"
#include "base/status.hpp"
#include "options/option.hpp"
#include "weights/curve.hpp"
#include "weights/tau_search.hpp"

namespace evenly {

using WeightOptions = evenly_weight_options;
using WeightSummary = evenly_weight_summary;

// For keeping rows, by densities under EVENLY_REDUCE_*. In a table's own columns, low density marks
// rare kinds of row. Under a reducer it also marks odd members of common kinds, and a full
// temperature keeps too many of those.
inline double keeping_tau(int32_t reducer) { return reducer == EVENLY_REDUCE_NONE ? 1 : 0.3; }

// As it lies in a model file. Its "log-density" is log p(x), with labels log p(x|y), and under the
// ratio rule log p(x|y) - log p(x).
struct Calibration {
    int64_t classes = 0; // 0 without labels
    int32_t label_rule = 0;
    uint32_t warnings = 0; // about the calibration rows' classes
    double tau = 0;
    double ess_fraction = 0; // on the calibration rows
    double max_weight = 0;
    double collapsed_below = 0; // the ESS fraction under which rows get EVENLY_WARN_COLLAPSED

    // Of the curve of each class, or of the one curve without labels.
    Span<const double> cap_density;
    Span<const double> cap_weight;
    Span<const double> junk_density;
    Span<const double> junk_weight;

    // The exact size of the saved form.
    static int64_t byte_count(int64_t classes);
    void write(Writer &writer) const;
    // Checks every size, and points into `bytes`. It reads no array, so `bytes` may have any
    // alignment. Fails with EVENLY_BAD_FILE.
    [[nodiscard]] static Status parse(Bytes bytes, int64_t classes, Calibration &calibration,
                                      Error *error);
    // Checks the arrays' values. From here on the bytes must be 8-aligned.
    [[nodiscard]] Status check_values(Error *error) const;

    // `label` is 0 without labels.
    WeightCurve curve(int64_t label) const {
        return {tau, cap_density[label], cap_weight[label], junk_density[label],
                junk_weight[label]};
    }
    double weight(double log_density, int32_t label) const {
        return curve(label).weight(log_density);
    }

    // Weighs rows and describes them. `weights` may be empty, or the same array as `log_density`.
    // `summary` arrives with its `class_capacity` and `class_shares` set.
    void weigh(Span<const double> log_density, Labels labels, Span<double> weights,
               WeightSummary &summary) const;
};

// Finds a calibration in steps of about one pass over the rows each. It can be started again.
class Calibrator {
  public:
    // For at most this many rows and classes.
    static Calibrator layout(Arena &arena, int64_t rows, int64_t classes);

    // One or more finite log-densities, and labels below `classes`; both are borrowed until the
    // last step. A class may have no rows. `out` is 8-aligned, of Calibration::byte_count(classes).
    // A class without rows keeps its cap from `earlier`, which is also borrowed, if that has the
    // same rule. Otherwise its rows weigh 1.
    void start(Span<const double> log_density, Labels labels, int64_t classes,
               const WeightOptions &options, Span<uint8_t> out,
               const Calibration *earlier = nullptr);
    // True once `out` is written.
    bool step();

    // After the last step, and until the next start: what `out` holds.
    const Calibration &result() const { return result_; }

  private:
    enum class Phase { group, cap, search, finish, done };

    // A class's run of `sorted_`, and its curve's sums at the last tau.
    struct Class {
        int64_t first, rows;
        double log_share; // log p(y)
        double balance;   // its total weight, against 1 for a class that is balanced in full
        WeightCurve::Sums sums;
    };

    int32_t label(int64_t row) const { return labels_.empty() ? 0 : labels_[row]; }
    bool by_paper() const { return options_.label_rule == EVENLY_LABELS_PAPER; }
    Span<double> values(const Class &group) const { return sorted_.slice(group.first, group.rows); }

    WeightCurve curve(int64_t c, double tau) const {
        return {tau, cap_density_[c], 1, junk_density_[c], 1};
    }
    WeightCurve curve_without_rows(int64_t c) const;

    void count_classes();
    double junk_threshold();
    void group_rows();
    void mark_junk(double threshold);
    void cap_each_class();
    void cap_all_rows();
    double ess_at(double tau);
    double scale(const Class &group) const;
    void start_search();
    void finish();

    Span<double> sorted_; // the log-densities, class after class
    Span<Class> groups_;
    Span<double> cap_density_, cap_weight_, junk_density_, junk_weight_;

    Span<const double> log_density_;
    Labels labels_;
    WeightOptions options_{};
    Span<uint8_t> out_;
    const Calibration *earlier_ = nullptr;
    int64_t group_count_ = 0;
    double balanced_ess_ = 0; // at tau = 0
    TauSearch search_;
    Phase phase_ = Phase::done;
    Calibration result_;
};

} // namespace evenly
