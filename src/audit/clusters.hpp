// Looks for a cluster of high losses among the points of selection's space.
//
// Rows with high losses are drawn as seeds, and the best ball around each is found. The best balls
// then climb the likelihood of a mixture, in which rows inside have one mean loss and those outside
// another. A cluster is the points z with z.direction - curve |z|^2 / 2 above a threshold, where
// the direction is a weighted sum of the points. In many dimensions a row's own term would carry it
// in, so while searching, each row is scored without it.
#pragma once

#include "audit/bins.hpp"
#include "audit/evidence.hpp"
#include "base/parallel.hpp"
#include "select/space.hpp"

namespace evenly {

class ClusterSearch {
  public:
    static ClusterSearch layout(Arena &arena, const MatrixView &rows, int64_t searched,
                                int64_t threads);

    // Takes in the searched rows, a piece for each call. `survey` is done, and stays borrowed.
    void prepare(const ColumnSurvey &survey, Span<const int64_t> searched, DotsKernel dots,
                 const Parallel &parallel);
    bool prepared() const { return placed_ == points_.rows; }

    // The first three stay borrowed. `members` gets the best cluster.
    void start(Span<const float> values, const LossSpread &spread, const EvidenceTable &evidence,
               const Random &random, Span<uint16_t> members);
    void step(const Parallel &parallel);
    bool done() const { return next_seed_ == seed_count_ && climbed_ == climber_count_; }

    // How far inside the best cluster any row lies; below 0 outside.
    float depth(int64_t row, int64_t worker) const;

  private:
    struct Ball {
        int64_t seed = 0;
        double evidence = 0;
        float threshold = HUGE_VALF;
        float softness = 0; // how gradually the scores pass from inside to outside
        Tally rows;
    };

    void centre_points();
    // For each point, its product with each of some directions.
    void project(Dense<const float> directions, const Parallel &parallel);
    // Of the points with the highest scores.
    Ball best_ball();
    void try_seeds(const Parallel &parallel);
    void score_seed(int64_t seed, int64_t lane, int64_t lanes);
    void reweigh();
    void climb(const Parallel &parallel);

    MatrixView rows_;
    Space space_;
    DotsKernel dots_ = nullptr;
    Dense<float> points_; // of the searched rows, less their mean
    Span<float> centre_, squares_;
    int64_t placed_ = 0;

    Span<const float> values_;
    const LossSpread *spread_ = nullptr;
    const EvidenceTable *evidence_ = nullptr;
    Span<int64_t> seeds_;
    int64_t seed_count_ = 0, next_seed_ = 0;
    std::array<Ball, 3> climbers_{}; // the best first
    int64_t climber_count_ = 0, climbed_ = 0;
    int32_t stride_ = 0; // of the one that is climbing
    Ball ball_;

    Span<uint16_t> members_;
    Span<float> best_direction_;
    float best_curve_ = 0;
    Ball best_;

    Dense<float> directions_, scratch_;
    Span<float> products_, scores_, weights_, insides_;
    Span<Tally> tallies_;
};

} // namespace evenly
