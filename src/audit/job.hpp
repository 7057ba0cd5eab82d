// An audit in progress. job_layout.cpp places it, job_steps.cpp runs it, job_judge.cpp decides
// which candidates are listed, and words.cpp words them.
//
// It works in rounds. Each searches for one slice, and then takes that slice's excess off its rows'
// losses, so that the next round finds something else, be it elsewhere or within. The search never
// reads the loss of a confirming row.
//
// A wide table can look like embeddings. Where that may be so, columns and clusters each get a
// first round, and the audit goes on with those that did better.
#pragma once

#include "audit/clusters.hpp"
#include "audit/condition.hpp"
#include "audit/search.hpp"
#include "risk/losses.hpp"

namespace evenly {

struct AuditRequest {
    Attributes attributes;
    Span<const double> losses;
    const char *const *names = nullptr; // of the features
    const char *const *class_names = nullptr;
    const char *label_name = nullptr;
    evenly_audit_options options{};
    DotsKernel dots = nullptr;

    int64_t rows() const { return attributes.rows.rows; }
    int64_t searched_rows() const { return std::min(rows() - rows() / 3, options.search_rows); }
    // Null if it has none.
    const char *name(int64_t column) const;
    // Whether a feature is a copy of the losses, which would explain them all.
    bool holds_losses(int64_t column) const;
};

struct Slice {
    static constexpr int64_t most_examples = 5;

    uint32_t mark = 0; // the bit that its rows have
    std::array<Condition, EVENLY_MAX_CONDITIONS> conditions{};
    double evidence = 0; // among the searched rows
    double height = 0;   // their mean scaled loss
    std::array<int64_t, most_examples> examples{};
    evenly_slice told{};
    std::array<evenly_condition, EVENLY_MAX_CONDITIONS> told_conditions{};
    std::array<std::array<const char *, most_listed_levels>, EVENLY_MAX_CONDITIONS> level_texts{};

    Span<const Condition> tests() const { return {conditions.data(), told.conditions}; }
};

// The slice that a round found, while it is being judged.
struct Candidate : Slice {
    int32_t container = -1;    // the listed slice that holds most of it, if it is not new
    bool is_far_worse = false; // than the rest of that
    std::array<double, most_examples> example_ranks{};
};

struct AuditJob {
    static constexpr uint64_t valid_tag = 0x65766e6175646974U;
    static constexpr uint32_t searched_mark = 1U << 31;
    static_assert(EVENLY_MAX_SLICES < 31);

    enum Stream : uint64_t { splitting = 200, seeding };
    enum class Phase { survey, split, bin, place, round, cluster, search, mark, judge, tell, done };
    enum class Trial { none, columns, clusters }; // whose round it is

    Span<Slice> listed() const { return slices.first(summary.slices); }
    // The first listed slice that holds a row, or -1.
    int32_t holder(int64_t row) const;

    uint64_t tag = 0;
    AuditRequest request;
    Phase phase = Phase::survey;
    int64_t position = 0; // within the phase
    evenly_progress progress{};
    Error failure{};

    Losses losses;
    LossScale scale;
    ColumnSurvey survey;
    Span<uint32_t> marks; // of every row
    Span<int64_t> searched;
    Span<Binner> binners;       // one for each thread
    Span<BinnedColumn> columns; // the attributes, and then the round's cluster

    Trial trial = Trial::none;
    double columns_score = 0; // in their trial
    int32_t rounds = 0;
    int32_t vain_rounds = 0; // since a slice was last listed
    Span<double> scaled;     // the searched rows' losses
    LossSpread scaled_spread;
    Span<float> residuals; // the same, less the excess of each slice found
    LossSpread spread;     // of those
    EvidenceTable evidence;
    ClusterSearch clusters;
    RuleSearch search;
    Candidate candidate;
    Span<float> depths; // in the candidate's cluster, of the rows that a step marks

    Span<Slice> slices;
    Span<char> text; // what is left of it
    evenly_audit_summary summary{};
};

[[nodiscard]] Status audit_size(const AuditRequest &request, size_t &size, Error *error);
[[nodiscard]] Status start_audit(const AuditRequest &request, Span<uint8_t> memory, AuditJob *&job,
                                 Error *error);
[[nodiscard]] Status step_audit(AuditJob &job, const Parallel &parallel, Error *error);

// Makes a rule the candidate, and says whether the searched rows make it worth a test.
bool propose(AuditJob &job, const Rule &rule);
// Gives some rows the candidate's mark, if they are in it, or takes it from them.
void mark_candidate(AuditJob &job, int64_t first, int64_t count, const Parallel &parallel);
// Lists the candidate if the confirming rows bear it out.
bool confirm_candidate(AuditJob &job);

// The most text that one slice needs.
int64_t slice_text_size(const AuditRequest &request);
// Sets a listed slice's text, and its conditions as the caller sees them.
void word_slice(AuditJob &job, Slice &slice);
void word_finding(AuditJob &job);

} // namespace evenly
