// Warnings about a finished fit, with the rows, columns and classes named.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "model/fit.hpp"

namespace evenly {
namespace {

constexpr uint32_t weight_warnings = EVENLY_WARN_COLLAPSED | EVENLY_WARN_SMALL_CLASS;

// A warning's general sentence, then its particulars in brackets.
class Sentence {
  public:
    Sentence(Fit &fit, uint32_t flag) : text_(fit.warning_texts[__builtin_ctz(flag)]) {
        fit.parts.warnings |= flag;
        text_[0] = '\0';
        add("%s (", warning_text(flag));
    }
    Sentence(const Sentence &) = delete;
    Sentence &operator=(const Sentence &) = delete;
    ~Sentence() { add("%s", ")"); }

    template <class... Values> void add(const char *format, Values... values) {
        const size_t used = std::strlen(text_.data());
        std::snprintf(text_.data() + used, text_.size() - used, format, values...);
    }

    Sentence &count(int64_t number, const char *noun, const char *then = "") {
        add("%lld %s%s%s", lld(number), noun, number == 1 ? "" : "s", then);
        return *this;
    }

    // Lists the items below `count` that `number_of` does not map to -1: whole, while they fit.
    template <class NumberOf>
    void list(const char *noun, const Names &names, int64_t count, const NumberOf &number_of) {
        constexpr size_t room_for_the_rest = 48;
        int64_t listed = 0;
        int64_t more = 0;
        for (int64_t i = 0; i < count; ++i) {
            const int64_t number = number_of(i);
            if (number < 0) continue;
            const char *name = names[number];
            const size_t room = text_.size() - std::strlen(text_.data());
            const bool fits = room_for_the_rest + (name != nullptr ? std::strlen(name) : 0) < room;
            if (listed == 8 || (listed > 0 && !fits)) {
                ++more;
                continue;
            }
            const char *comma = listed++ > 0 ? ", " : "";
            if (name != nullptr && fits)
                add("%s%s \"%s\"", comma, noun, name);
            else
                add("%s%s %lld%s", comma, noun, lld(number), name != nullptr ? ", by number" : "");
        }
        if (more > 0) add(" and %lld more", lld(more));
    }

  private:
    WarningText &text_;
};

void warn_of_columns(Fit &fit, uint8_t use, uint32_t flag) {
    const Span<const uint8_t> uses = fit.parts.column_use;
    if (std::find(uses.begin(), uses.end(), use) == uses.end()) return;
    Sentence(fit, flag).list("column", fit.parts.column_names, uses.size,
                             [&](int64_t column) { return uses[column] == use ? column : -1; });
}

void warn_of_data(Fit &fit) {
    const TrainingSample &sample = fit.preparation.sample;
    if (fit.parts.dimensions() == 0 && !fit.parts.density.vocabulary.varies()) {
        Sentence(fit, EVENLY_WARN_ALL_ROWS_EQUAL).count(sample.rows.size, "row");
        return;
    }
    warn_of_columns(fit, EVENLY_COLUMN_CONSTANT, EVENLY_WARN_CONSTANT_COLUMNS);
    warn_of_columns(fit, EVENLY_COLUMN_DEPENDENT, EVENLY_WARN_DEPENDENT_COLUMNS);
    if (fit.parts.reduces() && fit.preparation.reduction.cut_to_rank())
        Sentence(fit, EVENLY_WARN_DEPENDENT_COLUMNS).add("rank %lld", lld(fit.parts.dimensions()));
    if (sample.count(EVENLY_ROW_OUTLIER) > 0)
        Sentence(fit, EVENLY_WARN_OUTLIERS).list("row", {}, sample.rows.size, [&](int64_t i) {
            return sample.roles[i] == EVENLY_ROW_OUTLIER ? sample.rows[i] : -1;
        });
    if (!sample.repeats.hashes.empty())
        Sentence(fit, EVENLY_WARN_REPEATED_ROWS)
            .add("row %lld, %lld times in %lld rows", lld(sample.most_repeated_row),
                 lld(sample.most_copies), lld(sample.rows.size));
    if (fit.preparation.axes.few_rows() && fit.parts.dimensions() > 0)
        Sentence(fit, EVENLY_WARN_FEW_ROWS)
            .count(sample.count(EVENLY_ROW_TRAINING), "row", " in ")
            .count(fit.parts.dimensions(), "dimension");
    if (sample.rows.size < fit.rows.rows)
        Sentence(fit, EVENLY_WARN_SAMPLED)
            .add("%lld of %lld rows%s", lld(sample.rows.size), lld(fit.rows.rows),
                 fit.labels.empty() ? "" : ", stratified by class");
    if (fit.record.out_of_epochs)
        Sentence(fit, EVENLY_WARN_NOT_CONVERGED).count(fit.record.epochs, "epoch", " so far");
}

void warn_of_weights(Fit &fit) {
    WeightSummary summary{};
    fit.own.calibration.weigh(fit.own.weight_density, fit.labels, {}, summary);
    if ((summary.warnings & EVENLY_WARN_COLLAPSED) != 0)
        Sentence(fit, EVENLY_WARN_COLLAPSED)
            .add("the effective sample size is %.2g%% of the rows", 100 * summary.ess_fraction);
    if ((summary.warnings & EVENLY_WARN_SMALL_CLASS) == 0) return;
    int64_t fewest = fit.rows.rows;
    for (const int64_t rows : fit.class_rows)
        if (rows > 0) fewest = std::min(fewest, rows);
    Sentence sentence(fit, EVENLY_WARN_SMALL_CLASS);
    sentence.count(fewest, "row", " in ");
    sentence.list("class", fit.parts.class_names, fit.class_rows.size,
                  [&](int64_t label) { return fit.class_rows[label] == fewest ? label : -1; });
}

} // namespace

// A recalibrated model keeps the warnings about its density, in their general words.
void raise_warnings(Fit &fit) {
    fit.parts.warnings &= ~weight_warnings;
    for (int32_t bit = 0; bit < warning_count; ++bit)
        std::snprintf(fit.warning_texts[bit].data(), sizeof(WarningText), "%s",
                      warning_text(uint32_t{1} << bit));
    if (!fit.preparation.sample.rows.empty()) warn_of_data(fit);
    warn_of_weights(fit);
}

} // namespace evenly
