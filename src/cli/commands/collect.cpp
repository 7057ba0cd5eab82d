#include "files/writers.hpp"
#include "models/options.hpp"
#include "selection/kept_rows.hpp"
#include "stream/collector.hpp"
#include "stream/row_stream.hpp"

#include <algorithm>
#include <numeric>

namespace evenly::cli {
namespace {

constexpr std::chrono::seconds time_between_saves(10);

bool passes_rows(Job &job) { return job.arguments.has("-o") && job.output().is_standard_output(); }

Output *rows_output(Job &job) {
    if (passes_rows(job)) return &job.output();
    return job.arguments.has("--rows") ? &job.output("--rows") : nullptr;
}

// Whether a row leaves the program as soon as it is kept.
bool streams_rows(Job &job) {
    const Output *output = rows_output(job);
    return !job.arguments.has("--keep") && output != nullptr && output->is_stream() &&
           !is_parquet(*output);
}

// Does what the decisions say: passes rows on, fills the reservoir, and notes what to write.
class Keeper {
  public:
    Keeper(Job &job, const TableReader &reader)
        : job_(job), in_slots_(job.arguments.has("--keep")),
          writes_numbers_(job.arguments.has("-o") && !passes_rows(job)) {
        if (Output *output = rows_output(job))
            rows_ = std::make_unique<RowWriter>(job.arguments, reader, *output);
    }

    // Whether everything kept so far has left the program, so that a saved state loses nothing.
    bool holds_nothing() const {
        return streams_rows(job_) && !writes_numbers_ && !job_.arguments.has("--probabilities");
    }

    bool shows_rows() const { return rows_ && rows_->output().is_standard_output(); }

    void take(const std::vector<evenly_decision> &decisions, int64_t first_row) {
        for (size_t i = 0; i < decisions.size(); ++i) {
            const evenly_decision &decision = decisions[i];
            if (decision.keep == 0) continue;
            if (rows_ && in_slots_) {
                slots_.resize(std::max<size_t>(slots_.size(), decision.slot + 1));
                slots_[decision.slot] = rows_->take(i);
            } else if (rows_) {
                rows_->write(rows_->take(i));
            }
            if (in_slots_ || holds_nothing()) continue;
            numbers_.push_back(first_row + i);
            probabilities_.push_back(decision.probability);
        }
        if (rows_ && rows_->output().is_stream()) rows_->output().flush();
    }

    void finish(const Collector &collector) {
        if (in_slots_) read_reservoir(collector);
        if (rows_) rows_->finish();
        if (writes_numbers_) write_values(job_.output(), "row", numbers_);
        if (job_.arguments.has("--probabilities"))
            write_values(job_.output("--probabilities"), "probability", probabilities_);
    }

  private:
    // In the order of the stream.
    void read_reservoir(const Collector &collector) {
        const Collector::Held held = collector.read();
        const std::vector<int64_t> &numbers = held.rows;
        std::vector<size_t> order(numbers.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(),
                  [&](size_t a, size_t b) { return numbers[a] < numbers[b]; });
        for (const size_t slot : order) {
            numbers_.push_back(numbers[slot]);
            probabilities_.push_back(held.probabilities[slot]);
            if (rows_) rows_->write(std::move(slots_[slot]));
        }
    }

    Job &job_;
    bool in_slots_;
    bool writes_numbers_;
    std::unique_ptr<RowWriter> rows_;
    std::vector<RowWriter::Row> slots_;
    std::vector<int64_t> numbers_;
    std::vector<double> probabilities_;
};

void summarise_stream(Summary &summary, const evenly_collector_info &info) {
    summary.add({"rows", "rows"}, info.rows);
    summary.add({"columns", "columns"}, int64_t{info.columns});
    summary.add({"kept", "kept"}, info.kept);
    summary.add({"tau", "tau"}, info.tau);
    summary.add({"fits", "models fitted"}, info.fits);
    summary.add({"novel_rows", "rows unlike any fitted"}, info.novel_rows);
    summary.add({"flood_rows", "rows in floods"}, info.flood_rows);
    summary.add({"stuck_rows", "rows in stuck runs"}, info.stuck_rows);
    summary.add({"drift_alarms", "drift alarms"}, info.drift_alarms);
}

std::optional<int64_t> find_drift(const std::vector<evenly_decision> &decisions,
                                  int64_t first_row) {
    for (size_t i = 0; i < decisions.size(); ++i)
        if ((decisions[i].flags & EVENLY_DECISION_DRIFT) != 0) return first_row + i;
    return {};
}

// Finishes the fit that is due, if any.
void refit(Job &job, Collector &collector) {
    try {
        while (collector.info().fit_pending != 0) collector.step(job.parallel());
    } catch (const Error &error) {
        if (error.status() != EVENLY_BAD_DATA) throw;
        job.summary.warn(
            concat("A refit failed, and the collector went on without it: ", error.what()));
    }
}

// Batches end where rounds do, and fits run only there, so timing cannot change a decision.
int64_t rest_of_round(int64_t seen) { return EVENLY_COLLECT_ROUND - seen % EVENLY_COLLECT_ROUND; }

// The stream has its first batch.
void collect(Job &job, Collector &collector, RowStream &stream) {
    Keeper keeper(job, stream.reader());
    std::optional<int64_t> first_drift;
    auto last_save = std::chrono::steady_clock::now();
    int64_t seen = collector.info().rows;
    do {
        const Dataset &batch = stream.batch();
        const std::vector<evenly_decision> decisions = batch.blame([&] {
            return collector.offer(batch.rows, batch.labels.empty()
                                                   ? Labels()
                                                   : Labels::from_class_numbers(batch.labels));
        });
        keeper.take(decisions, seen);
        if (!first_drift && (first_drift = find_drift(decisions, seen))) {
            job.summary.add({"first_drift_row", ""}, *first_drift);
            job.warn_now(concat("Drift: at row ", *first_drift,
                                " the stream had moved away from the model."));
        }
        seen += batch.rows.rows;
        if (!keeper.shows_rows())
            job.progress.show(concat(seen, " rows seen, ", collector.info().kept, " kept"));
        if (seen % EVENLY_COLLECT_ROUND == 0) refit(job, collector);

        const auto now = std::chrono::steady_clock::now();
        if (job.arguments.has("--state") && keeper.holds_nothing() &&
            now - last_save > time_between_saves) {
            job.output("--state").write(collector.save());
            job.output("--state").commit();
            last_save = now;
        }
    } while (stream.next(rest_of_round(seen)));
    keeper.finish(collector);
}

void run_collect(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_one_of({"--keep", "--rate"});
    arguments.require_any_of({"-o", "--rows"});
    const bool writes_rows = passes_rows(job) || arguments.has("--rows");
    if (!writes_rows) arguments.refuse(Names{"--verbatim"}, "without --rows or -o -");
    if (passes_rows(job))
        arguments.refuse(Names{"--rows"}, "with -o -, which writes the rows already");
    if (arguments.has("--keep") && arguments.has("--state") && writes_rows)
        throw UsageError("a saved state holds a reservoir's row numbers but not its rows; with "
                         "--keep and --state, write the numbers to a file");

    CollectorStart start(job);
    RowStream stream(job, start.model(), start.columns());
    stream.start(rest_of_round(start.rows()), !streams_rows(job));
    Collector &collector = start.begin(stream.batch());
    collect(job, collector, stream);

    const evenly_collector_info info = collector.info();
    summarise_stream(job.summary, info);
    if (!start.model() && info.fits == 0)
        job.summary.warn(
            concat("No model was fitted, which takes ", EVENLY_COLLECT_ROUND,
                   " rows, so rows were kept at random. Use evenly select, or a --model."));
    if (info.kept < info.slots)
        job.summary.warn(
            concat("Only ", counted(info.kept, "row"), " came for --keep ", info.slots, "."));
    if (arguments.has("--state")) job.output("--state").write(collector.save());
}

} // namespace

Command collect_command() {
    const std::vector<FlagGroup> groups = with_shared_flags(
        {data_flag,
         {"-o", "FILE", "Their numbers, from 0: .npy or .csv. With -, the rows themselves",
          Takes::table_output},
         rows_flag,
         verbatim_flag,
         {"--probabilities", "FILE", "Also write each kept row's chance of being kept",
          Takes::table_output},
         {"--model", "MODEL", "A saved model; without it, models are learnt from the stream",
          Takes::model},
         {"--state", "FILE", "Resume from this file if it exists, and save to it", Takes::output},
         {"--classes", "A,B,...", "Every label, for a labelled pipe or --state without a model",
          Takes::list}},
        EVENLY_JOB_COLLECT, EVENLY_TOPIC_FOLDS);
    return {"collect", "Choose rows to keep in one pass, in fixed memory, also from a pipe", groups,
            run_collect};
}

} // namespace evenly::cli
