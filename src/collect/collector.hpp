// The stream gate. Each row is scored, weighed by its rarity, limited by the flood guards, and put
// to the budget. Fitting is in learner.hpp, so that a collector with a fixed model links none.
#pragma once

#include "base/sections.hpp"
#include "collect/drift.hpp"
#include "collect/options.hpp"
#include "collect/rarity.hpp"
#include "collect/rate.hpp"
#include "collect/repeats.hpp"
#include "collect/reservoir.hpp"
#include "collect/sample.hpp"
#include "collect/surge.hpp"
#include "model/api.hpp"
#include "model/names.hpp"

namespace evenly {

struct Learner;
using Decision = evenly_decision;

struct CollectorShape {
    int64_t columns = 0;
    int64_t classes = 0;
    int64_t scratch = 0; // bytes, for any model that it will use
    Schema schema;
    Names names; // of the columns
};

class Collector {
  public:
    static constexpr uint64_t valid_tag = 0x7463656c6c6f63e7U;

    // Null when counting. It has no model yet.
    static Collector *layout(Arena &arena, const CollectorShape &shape,
                             const CollectorOptions &options);

    // For a cold start: rows will also be offered to `sample`, which is part of `learner`.
    void attach(Learner &learner, StreamSample &sample);
    // Takes a calibrated model of the collector's shape, and borrows it until the next.
    void use(const Model &model);

    [[nodiscard]] Status offer(const MatrixView &given, Labels labels, Span<Decision> decisions,
                               Error *error);

    const CollectorShape &shape() const { return shape_; }
    const CollectorOptions &options() const { return options_; }
    const Model *model() const { return model_; }
    Learner *learner() const { return learner_; } // null with a fixed model
    const Reservoir &reservoir() const { return reservoir_; }
    // Without the fields about fitting.
    evenly_collector_info info() const;

    // Each part lists its lasting fields once, for both writing and reading.
    template <class File, class Self> static void sections(File &file, Self &self) {
        const auto part = [&](const char *tag, auto &piece) {
            file.section({tag, needed}, true, [&](auto &fields) { piece.fields(fields, piece); });
        };
        file.section({"CNTS", needed}, true, [&](auto &fields) {
            fields(self.rows_, self.kept_, self.novel_rows_, self.flood_rows_, self.stuck_rows_,
                   self.drift_alarms_, self.last_drift_row_);
        });
        self.options_.keep > 0 ? part("RESV", self.reservoir_) : part("RATE", self.rate_);
        DriftAlarm::section(file, self.drift_);
        part("SURG", self.surges_);
        part("REPT", self.repeats_);
    }
    bool valid();

  private:
    static constexpr int64_t chunk_rows = 64; // scored together

    Status check(const MatrixView &rows, Labels labels, Error *error);
    Status score(const MatrixView &rows, Labels labels, Error *error);
    bool is_new_class(int32_t label) const;
    double earned_weight(int64_t i, int32_t label) const;
    void weigh(int64_t i, int32_t label, Decision &decision);
    void watch(int32_t label, Decision &decision);
    void choose(Decision &decision);

    [[maybe_unused]] uint64_t tag_ = valid_tag;
    CollectorShape shape_;
    CollectorOptions options_{};
    Learner *learner_ = nullptr;
    StreamSample *sample_ = nullptr;

    const Model *model_ = nullptr;
    Profile profile_;
    Rarity rarity_;

    int64_t rows_ = 0;
    int64_t kept_ = 0;
    int64_t novel_rows_ = 0;
    int64_t flood_rows_ = 0;
    int64_t stuck_rows_ = 0;
    int64_t drift_alarms_ = 0;
    int64_t last_drift_row_ = -1;
    RateGate rate_;
    Reservoir reservoir_;
    DriftAlarm drift_;
    SurgeGuard surges_;
    RepeatGuard repeats_;

    Span<double> values_; // of the row in hand
    Span<double> log_density_;
    Span<double> weight_density_;
    Span<int32_t> known_labels_;
    Memory scratch_;
};

// Checks the model and the options.
[[nodiscard]] Status collector_size(const Model &model, const CollectorOptions &options,
                                    size_t &size, Error *error);
[[nodiscard]] Status start_collector(const Model &model, const CollectorOptions &options,
                                     Memory memory, Collector *&collector, Error *error);

} // namespace evenly
