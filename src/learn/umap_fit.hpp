// Fits UMAP: PCA to the features, a sample of distinct rows as landmarks, their neighbours, and
// their layout. Only PCA's cost grows with the rows beyond the sample.
//
// The layout has 15 exact neighbours, a least distance of 0.1, and 200 epochs from the features.
#pragma once

#include "learn/pca_fit.hpp"
#include "learn/umap_layout.hpp"

namespace evenly {

class UmapFit {
  public:
    static int64_t result_bytes(const ReducerShape &shape);

    UmapFit(Arena &arena, const ReducerShape &shape);

    [[nodiscard]] Status step(const ReducerInput &input, const Parallel &parallel,
                              ReducerResult &result, Error *error);

  private:
    enum class Stage { features, landmarks, neighbors, layout };

    [[nodiscard]] Status fit_features(const ReducerInput &input, ReducerResult &result,
                                      Error *error);
    void add_landmarks(const ReducerInput &input, ReducerResult &result);
    bool is_new(Span<const float> features);
    void find_neighbors(const ReducerInput &input, const Parallel &parallel, ReducerResult &result);
    void lay_out(ReducerResult &result);
    void begin(Stage stage);

    PcaFit pca_;
    UmapLayout layout_;
    UmapMap map_;         // filled in stage by stage
    Span<int64_t> order_; // in which rows are tried as landmarks
    Span<uint64_t> seen_; // a hash set of the landmarks; 0 marks a free slot
    Span<double> values_; // of one row
    Span<float> row_;
    Dense<float> landmarks_;
    Span<float> norms_;
    Span<float> positions_;
    Span<float> nearest_;   // each landmark's distance to the next
    Dense<float> products_; // scratch for each thread's search
    Span<uint8_t> saved_;
    int64_t dimensions_ = 0;
    Stage stage_ = Stage::features;
    int64_t next_ = 0; // row, landmark or epoch
};

} // namespace evenly
