// Which candidates are listed. One that is mostly new must have new rows that are worse than all
// rows. One that lies mostly in listed slices only repeats them, unless it is at most half of the
// one that holds most of it, and clearly worse than the rest of that. The searched rows are asked
// first, and then the confirming ones, which alone give the loss and its interval.
#include "audit/interval.hpp"
#include "audit/job.hpp"

namespace evenly {
namespace {

constexpr double worse = 1.5, far_worse = 2; // times the loss
constexpr double weighty_part = 0.25; // of its container's evidence, for a part to come first
constexpr int64_t least_confirming = 3;

// Some rows of the candidate, and the rows that they are held against, themselves among them.
class Contrast {
  public:
    explicit Contrast(const AuditJob &job)
        : job_(job), all_(job.scale(job.losses.lowest), job.scale(job.losses.highest)) {
        for (const Slice &slice : job.listed()) listed_ |= slice.mark;
        if (job.candidate.container >= 0) container_ = job.slices[job.candidate.container].mark;
    }

    void add(int64_t row, bool in_candidate) {
        const uint32_t marks = job_.marks[row];
        if (container_ != 0 && (marks & container_) == 0) return;
        const double loss = job_.losses.values[row], scaled = job_.scale(loss);
        all_.add(scaled);
        all_losses_.add(loss);
        if (!in_candidate || (container_ == 0 && (marks & listed_) != 0)) return;
        part_.add(scaled);
        part_losses_.add(loss);
    }

    // By how many standard errors it passes the test; 0 or less if it fails.
    double margin() const {
        if (part_.count < least_confirming || part_losses_.mean() <= job_.losses.mean) return 0;
        const double needed = -std::log((1 - job_.summary.confidence) / 2);
        return std::sqrt(2 * all_.evidence(part_)) - std::sqrt(2 * needed);
    }

    // Losses that can be negative have no zero to count from, so their mean serves.
    bool is_worse(double times) const {
        const double origin = job_.losses.lowest >= 0 ? job_.losses.lowest : job_.losses.mean;
        return part_losses_.mean() - origin >=
               times * ((all_losses_ - part_losses_).mean() - origin);
    }

    bool is_most() const { return 2 * part_.count > all_losses_.count; }

  private:
    const AuditJob &job_;
    uint32_t listed_ = 0, container_ = 0;
    LossSpread all_;
    Tally part_, all_losses_, part_losses_;
};

// Of the listed slices that hold a row, the one with the highest loss; or -1.
int32_t worst_holder(const AuditJob &job, int64_t row) {
    int32_t worst = -1;
    for (int32_t number = 0; number < job.summary.slices; ++number)
        if ((job.marks[row] & job.slices[number].mark) != 0 &&
            (worst < 0 || job.slices[number].height > job.slices[worst].height))
            worst = number;
    return worst;
}

// Also sets its evidence and its height.
void find_container(AuditJob &job, const Rule &rule) {
    std::array<int64_t, EVENLY_MAX_SLICES> shared{};
    Tally rows;
    double new_rows = 0;
    for (int64_t i = 0; i < job.searched.size; ++i) {
        if (!rule.holds(job.columns, i)) continue;
        rows.add(job.scaled[i]);
        const int32_t holder = worst_holder(job, job.searched[i]);
        if (holder < 0)
            ++new_rows;
        else
            ++shared[holder];
    }
    job.candidate.evidence = job.scaled_spread.evidence(rows);
    job.candidate.height = rows.mean();
    if (2 * new_rows < rows.count)
        job.candidate.container =
            static_cast<int32_t>(std::max_element(shared.begin(), shared.end()) - shared.begin());
}

void offer_example(Candidate &candidate, int64_t row, double rank) {
    int64_t &count = candidate.told.example_count;
    if (count == Slice::most_examples && rank <= candidate.example_ranks.back()) return;
    count = std::min(count + 1, Slice::most_examples);
    int64_t place = count - 1;
    for (; place > 0 && candidate.example_ranks[place - 1] < rank; --place) {
        candidate.examples[place] = candidate.examples[place - 1];
        candidate.example_ranks[place] = candidate.example_ranks[place - 1];
    }
    candidate.examples[place] = row;
    candidate.example_ranks[place] = rank;
}

// The searched rows only lend their highest loss, which shows how far the tail reaches.
void measure_loss(const AuditJob &job, Candidate &candidate, double margin) {
    const Losses &losses = job.losses;
    Tally observed;
    double highest = losses.lowest;
    for (int64_t row = 0; row < losses.count(); ++row) {
        if ((job.marks[row] & candidate.mark) == 0) continue;
        observed.add(losses.values[row]);
        highest = std::max(highest, losses.values[row]);
    }
    const double range = highest - losses.lowest;
    Tally confirming;
    LossMoments moments;
    for (int64_t row = 0; row < losses.count(); ++row) {
        if ((job.marks[row] & (candidate.mark | AuditJob::searched_mark)) != candidate.mark)
            continue;
        confirming.add(losses.values[row]);
        moments.add((losses.values[row] - losses.lowest) / range);
    }
    const auto limits = [&](double passed_by) {
        const Interval unit = mean_interval(moments, job.summary.confidence, passed_by);
        return Interval{losses.lowest + range * unit.low, losses.lowest + range * unit.high};
    };
    evenly_slice &told = candidate.told;
    told.confirming_rows = static_cast<int64_t>(confirming.count);
    told.observed_loss = observed.mean();
    told.loss = confirming.mean();
    // However narrowly it passed, the test has shown it to be worse than the mean.
    const Interval plain = limits(HUGE_VAL);
    told.low = std::min({std::max(limits(margin).low, losses.mean), plain.low, told.loss});
    told.high = std::max(plain.high, told.loss);
}

} // namespace

bool propose(AuditJob &job, const Rule &rule) {
    Candidate &candidate = job.candidate = {};
    candidate.mark = 1U << job.summary.slices;
    find_container(job, rule);
    Contrast contrast(job);
    for (int64_t i = 0; i < job.searched.size; ++i)
        contrast.add(job.searched[i], rule.holds(job.columns, i));
    if (contrast.margin() <= 0) return false;
    if (candidate.container >= 0 && (contrast.is_most() || !contrast.is_worse(worse))) return false;
    candidate.is_far_worse = contrast.is_worse(far_worse);
    for (const BinTest &test : rule.conditions())
        candidate.conditions[candidate.told.conditions++] =
            Condition::of(test, job.columns[test.column], job.request.attributes, job.searched);
    // Levels first, then the columns' order. A cluster comes last, so few rows have to be mapped.
    const auto order = [](const Condition &condition) {
        return std::pair(condition.test != EVENLY_TEST_IN, condition.column);
    };
    for (int32_t i = 1; i < rule.size; ++i)
        for (int32_t k = i; k > 0; --k)
            if (order(candidate.conditions[k]) < order(candidate.conditions[k - 1]))
                std::swap(candidate.conditions[k], candidate.conditions[k - 1]);
    return true;
}

void mark_candidate(AuditJob &job, int64_t first, int64_t count, const Parallel &parallel) {
    Candidate &candidate = job.candidate;
    const Span<const Condition> tests = candidate.tests();
    parallel.split(count, [&](int64_t worker, int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
            const int64_t row = first + i;
            const bool holds = std::all_of(tests.begin(), tests.end(), [&](const Condition &test) {
                return test.test == EVENLY_TEST_CLUSTER
                           ? (job.depths[i] = job.clusters.depth(row, worker)) >= 0
                           : test.passes(job.request.attributes(row, test.column));
            });
            job.marks[row] = (job.marks[row] & ~candidate.mark) | (holds ? candidate.mark : 0);
        }
    });
    const bool is_cluster = tests.end()[-1].test == EVENLY_TEST_CLUSTER;
    for (int64_t row = first; row < first + count; ++row) {
        if ((job.marks[row] & candidate.mark) == 0) continue;
        ++candidate.told.rows;
        if (const double loss = job.losses.values[row]; loss > job.losses.mean)
            offer_example(candidate, row, is_cluster ? job.depths[row - first] : loss);
    }
}

bool confirm_candidate(AuditJob &job) {
    Candidate &candidate = job.candidate;
    Contrast contrast(job);
    for (int64_t row = 0; row < job.marks.size; ++row)
        if ((job.marks[row] & AuditJob::searched_mark) == 0)
            contrast.add(row, (job.marks[row] & candidate.mark) != 0);
    const double margin = contrast.margin();
    if (margin <= 0 || candidate.told.rows < job.request.options.min_rows) return false;
    measure_loss(job, candidate, margin);
    if (candidate.told.loss <= job.losses.mean) return false;

    const bool leads =
        candidate.container >= 0 && candidate.is_far_worse &&
        candidate.evidence >= weighty_part * job.slices[candidate.container].evidence;
    Slice *end = job.slices.begin() + job.summary.slices++;
    *end = static_cast<const Slice &>(candidate);
    if (leads) std::rotate(job.slices.begin() + candidate.container, end, end + 1);
    return true;
}

} // namespace evenly
