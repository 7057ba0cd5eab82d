// Finds the vocabulary of a sample, a facet in each step, and then each sampled row's tokens.
#pragma once

#include "base/dense.hpp"
#include "prepare/sample.hpp"
#include "prepare/vocabulary.hpp"

namespace evenly {

class VocabularyFitter {
  public:
    // The results go in `lasting`. What is taken from `work` is free again after the last step.
    static VocabularyFitter layout(Arena &lasting, Arena &work, const MatrixView &rows,
                                   int64_t sample_rows);
    // Arrays of the largest sizes that a fit can give; only the sizes are to be read.
    Vocabulary largest() const;

    void start(const TrainingSample &sample);
    void step(int64_t budget);
    bool done() const { return row_ == sample_->rows.size || sample_->source.schema.is_plain(); }

    const Vocabulary &vocabulary() const { return vocabulary_; }
    // For each sampled row, as Vocabulary::read gives them.
    Dense<const int32_t> tokens() const {
        return Dense<int32_t>(row_tokens_, sample_->rows.size, vocabulary_.conditions);
    }
    Span<const float> log_shares() const { return row_shares_; }

  private:
    bool applies(int32_t column, int32_t aspect) const;
    void add_facet(int32_t column, int32_t aspect);
    void give_tokens(Span<const double> counts, double rows);

    const TrainingSample *sample_ = nullptr;
    Vocabulary vocabulary_;
    int32_t most_conditions_ = 0;
    int32_t most_facet_tokens_ = 0;
    int64_t next_facet_ = 0; // among every aspect of every column
    int64_t row_ = 0;
    Span<int32_t> facets_, tokens_, row_tokens_, order_;
    Span<double> keys_, values_;
    Span<float> log_shares_, token_shares_, row_shares_;
};

} // namespace evenly
