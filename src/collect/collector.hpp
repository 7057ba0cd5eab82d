// The stream gate. Each row is judged by the method, put to the budget, and watched for drift.
//
// A program links only what it starts: collector.cpp needs no model, collector_models.cpp adds
// scoring and the method rare, and learner.cpp adds fitting.
#pragma once

#include "base/sections.hpp"
#include "collect/cover/cover.hpp"
#include "collect/draws.hpp"
#include "collect/drift.hpp"
#include "collect/rare.hpp"
#include "collect/reservoir.hpp"

namespace evenly {

struct Counts {
    int64_t rows = 0;
    int64_t kept = 0; // with a reservoir, some have been overwritten
    int64_t novel_rows = 0;
    int64_t flood_rows = 0;
    int64_t stuck_rows = 0;
    int64_t drift_alarms = 0;
    int64_t last_drift_row = -1;

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.rows, self.kept, self.novel_rows, self.flood_rows, self.stuck_rows,
                self.drift_alarms, self.last_drift_row);
    }
    bool valid() const;
};

class Collector {
  public:
    static constexpr uint64_t valid_tag = 0x7463656c6c6f63e7U;

    // Both are null when counting. The second has no model yet; `scratch` is as for a Scorer, and
    // `learner` is null for a fixed model.
    static Collector *layout(Arena &arena, const StreamColumns &columns,
                             const CollectorOptions &options);
    static Collector *layout_for_models(Arena &arena, const StreamColumns &columns,
                                        const CollectorOptions &options, int64_t scratch,
                                        Learner *learner);

    // Takes a calibrated model of the collector's shape, and borrows it until the next.
    void use(const Model &model);

    [[nodiscard]] Status offer(const MatrixView &given, Labels labels, Span<Decision> decisions,
                               Error *error);

    const CollectorShape &shape() const { return shape_; }
    const CollectorOptions &options() const { return options_; }
    const Scorer *scorer() const { return scorer_; } // null where there are never models
    const Model *model() const { return scorer_ != nullptr ? scorer_->model : nullptr; }
    Learner *learner() const { return scorer_ != nullptr ? scorer_->learner : nullptr; }
    bool has_fixed_model() const { return scorer_ != nullptr && scorer_->learner == nullptr; }
    const Reservoir &reservoir() const { return reservoir_; } // of windows
    const Runs &runs() const { return runs_; }
    // Without the fields about fitting.
    evenly_collector_info info() const;

    // Each part lists its lasting fields once, for both writing and reading.
    template <class File, class Self> static void sections(File &file, Self &self, bool format_1) {
        const auto part = [&](const char *tag, auto &piece, auto... more) {
            file.section({tag, needed}, true,
                         [&](auto &fields) { piece.fields(fields, piece, more...); });
        };
        part("CNTS", self.counts_);
        if (self.options_.keep > 0)
            part("RESV", self.reservoir_);
        else if (self.rare_ != nullptr)
            part("RATE", self.rare_->rate, format_1);
        DriftAlarm::section(file, self.drift_);
        if (self.rare_ != nullptr) part("SURG", self.rare_->surges);
        part("REPT", self.repeats_, format_1);
        if (format_1) return;
        part("DRAW", self.draws_);
        if (self.options_.keep == 0) part("RUNS", self.runs_);
        self.rare_ != nullptr ? part("RARE", *self.rare_) : part("COVR", *self.cover_);
    }
    // Before the sections of a state in format 1 are read: it goes on as that release would.
    void as_in_format_1();
    bool valid();

  private:
    using Offer = Status (Collector::*)(const MatrixView &, Labels, Span<Decision>, Error *);

    static Collector make(Arena &arena, const StreamColumns &columns,
                          const CollectorOptions &options);

    Status check(const MatrixView &rows, Labels labels, Error *error);
    Status offer_alone(const MatrixView &rows, Labels labels, Span<Decision> decisions,
                       Error *error);
    Status offer_scored(const MatrixView &rows, Labels labels, Span<Decision> decisions,
                        Error *error);

    // The steps of one decision.
    Decision begin(const MatrixView &rows, int64_t i);
    bool cover(int32_t label, Decision &decision);
    void favour_rare(const Scored &scored, Decision &decision);
    void hold(Decision &decision);
    void watch_alone(Decision &decision);
    void watch_scored(const Scored &scored, Decision &decision);
    void end(Decision &decision);

    [[maybe_unused]] uint64_t tag_ = valid_tag;
    CollectorShape shape_;
    CollectorOptions options_{};
    Offer offer_ = nullptr;
    Scorer *scorer_ = nullptr;
    Cover *cover_ = nullptr; // one of these two
    Rare *rare_ = nullptr;

    Counts counts_;
    Draws draws_;
    Runs runs_;
    Reservoir reservoir_;
    DriftAlarm drift_;
    RepeatGuard repeats_;
    Span<double> values_; // of the row in hand
};

// These check their arguments.
[[nodiscard]] Status cover_size(const StreamColumns &columns, const CollectorOptions &options,
                                size_t &size, Error *error);
[[nodiscard]] Status start_cover(const StreamColumns &columns, const CollectorOptions &options,
                                 Memory memory, Collector *&collector, Error *error);
[[nodiscard]] Status collector_size(const Model &model, const CollectorOptions &options,
                                    size_t &size, Error *error);
[[nodiscard]] Status start_collector(const Model &model, const CollectorOptions &options,
                                     Memory memory, Collector *&collector, Error *error);

} // namespace evenly
