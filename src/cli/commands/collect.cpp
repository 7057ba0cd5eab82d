#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "stream/keeper.hpp"
#include "stream/replay.hpp"

namespace evenly::cli {
namespace {

using std::chrono::seconds;

constexpr int pauses_between_saves = 10; // a pipe is idle after this part of the time between saves

Clock::duration time_between_saves(const Arguments &arguments) {
    const Range range = {0, 1e9, "of seconds, from 0 to 1e9"};
    const std::chrono::duration<double> time(arguments.number("--save-every", range).value_or(10));
    return std::chrono::duration_cast<Clock::duration>(time);
}

// The first rows settle the file's dialect and the columns' kinds. A pipe gets those that a file
// would if the run can wait for them: not while rows should be leaving, or be saved.
Waiting wait_for_first_rows(Job &job) {
    const Output *rows = rows_output(job);
    if (!job.arguments.has("--keep") && rows != nullptr && rows->is_stream() && !is_parquet(*rows))
        return {seconds(0), forever};
    if (job.arguments.has("--state")) return {seconds(10), seconds(1)};
    return {forever, forever};
}

// One run's way through DATA.
class Collection {
  public:
    // Reads as far as the first new row needs.
    Collection(Job &job, CollectorStart &start, int64_t first_row)
        : job_(job), start_(start), stream_(job, start.columns(), start.classes()),
          collector_(begin()) {
        const bool replays = first_row < start.rows();
        replay(job, start, stream_, first_row);
        if (!offer_batch() && !replays)
            throw Failure(concat(stream_.batch().file, " is empty: it has no ",
                                 stream_.bad_rows() > 0 ? "good " : "", "rows"));
    }

    // Keeps the rows up to the end, or up to what stops the reading. It returns that.
    std::exception_ptr run(Clock::duration between_saves) {
        Keeper keeper(job_, collector_, start_.held, start_.resumed(), stream_.reader());
        std::exception_ptr ending = keep_rows(keeper, between_saves);
        try {
            job_.inputs.check_for_damage(); // after which no row can be trusted
        } catch (const CutShort &) {
            ending = std::current_exception();
        }
        keeper.finish(!ending && !stop_requested());
        return ending;
    }

    void summarise() const {
        const evenly_collector_info info = collector_.info();
        Summary &summary = job_.summary;
        const auto with_models = [&](const char *label) { return has_models() ? label : ""; };
        summary.add({"method", "method"}, method_name(info));
        summary.add({"rows", "rows"}, info.rows);
        summary.add({"columns", "columns"}, int64_t{info.columns});
        summary.add({"kept", "rows kept"}, info.kept);
        if (job_.arguments.has("--skip-bad-rows"))
            summary.add({"bad_rows", "bad rows skipped"}, stream_.bad_rows());
        summary.add(tau_field, info.tau);
        summary.add({"fits", with_models("models fitted")}, info.fits);
        summary.add({"novel_rows", with_models("rows unlike any the model knows")},
                    info.novel_rows);
        summary.add({"flood_rows", "rows in floods of repeats or junk"}, info.flood_rows);
        summary.add({"stuck_rows", "rows from a stuck sensor"}, info.stuck_rows);
        summary.add({"drift_alarms", "changes noticed (drift alarms)"}, info.drift_alarms);
        summary.add({"stopped", ""}, stop_requested());
        if (stop_requested())
            summary.remark(concat("Stopped by a signal before row ", info.rows, "."));
        if (info.method == EVENLY_COLLECT_RARE && !start_.has_model() && info.fits == 0)
            summary.warn(
                concat("No model was fitted, which takes ", EVENLY_COLLECT_ROUND,
                       " rows, so rows were kept at random. Use evenly select, or a --model."));
        const evenly_collector_options &options = start_.options();
        const double budget = options.rate * static_cast<double>(info.rows);
        const double event_rows = options.before + options.window + options.after;
        if (info.method == EVENLY_COLLECT_COVER && info.slots == 0 && !start_.resumed() &&
            info.rows<options.settle_rows &&static_cast<double>(info.kept)> 1.05 * budget +
                5 * event_rows)
            summary.remark(concat("That is more than the rate. A stream that changes slowly may go "
                                  "over it until row ",
                                  options.settle_rows, "; give --settle-rows 0 to prevent that."));
        if (info.kept < info.slots)
            summary.warn(concat("Only ", counted(info.kept, "row"), " came for --keep ", info.slots,
                                info.window > 1 ? ", in whole windows." : "."));
    }

  private:
    Collector &begin() {
        if (!start_.columns())
            stream_.guess([this](const Dataset &rows) { return start_.begin(rows).columns(); });
        return start_.begin(stream_.batch());
    }

    bool has_models() const {
        const evenly_collector_info info = collector_.info();
        return start_.has_model() || info.method == EVENLY_COLLECT_RARE || info.fits > 0;
    }

    // Finishes the fit that is due, if any.
    void refit() {
        try {
            while (collector_.info().fit_pending != 0) collector_.step(job_.parallel());
        } catch (const Error &error) {
            if (error.status() != EVENLY_BAD_DATA) throw;
            job_.summary.warn(
                concat("A refit failed, and the collector went on without it: ", error.what()));
        }
    }

    // Batches end where rounds do, and fits run only there, so timing cannot change a decision.
    bool offer_batch() {
        const int64_t into_round = collector_.info().rows % EVENLY_COLLECT_ROUND;
        if (into_round == 0) refit();
        decisions_.clear();
        return stream_.next(EVENLY_COLLECT_ROUND - into_round, [this](const Dataset &batch) {
            decisions_ = offer(collector_, batch);
        });
    }

    void tell_of_drift() {
        const int64_t first = collector_.info().rows - static_cast<int64_t>(decisions_.size());
        for (size_t i = 0; i < decisions_.size() && !drifted_; ++i) {
            if ((decisions_[i].flags & EVENLY_DECISION_DRIFT) == 0) continue;
            drifted_ = true;
            const int64_t row = first + i;
            job_.summary.add({"first_drift_row", ""}, row);
            job_.warn_now(concat("Drift: at row ", row, " the stream had moved away from ",
                                 has_models() ? "the model." : "its earlier rows."));
        }
    }

    std::exception_ptr keep_rows(Keeper &keeper, Clock::duration between_saves) {
        // Bytes may also keep coming for long without a good row among them.
        const Waiting waiting(seconds(0), between_saves / pauses_between_saves, [&](bool paused) {
            keeper.save_if_due(paused ? seconds(0) : between_saves);
        });
        const Output *rows = rows_output(job_);
        while (!decisions_.empty()) {
            keeper.take(decisions_, stream_);
            keeper.pass_on();
            keeper.save_if_due(between_saves);
            tell_of_drift();
            const evenly_collector_info info = collector_.info();
            if (rows == nullptr || !rows->is_standard_output())
                job_.progress.show(concat(info.rows, " rows seen, ", info.kept, " kept"));
            try {
                offer_batch();
            } catch (const Stopped &) {
                break;
            } catch (const WriteFailure &) {
                throw;
            } catch (const std::runtime_error &) {
                return std::current_exception();
            }
        }
        return nullptr;
    }

    Job &job_;
    CollectorStart &start_;
    RowStream stream_;
    Collector &collector_;
    std::vector<evenly_decision> decisions_; // on the stream's batch; none at its end
    bool drifted_ = false;
};

// Adds what became of the rows before the fault, and how to go on.
[[noreturn]] void report(const std::exception_ptr &ending, const Arguments &arguments,
                         int64_t first_row, int64_t rows) {
    std::string message, advice;
    try {
        std::rethrow_exception(ending);
    } catch (const BadRow &bad) {
        message = bad.what();
        advice = " --skip-bad-rows passes over such rows.";
    } catch (const Failure &failure) {
        message = failure.what();
    }
    message += concat(". The run used the ", counted(rows - first_row, "row"), " before that");
    if (arguments.has("--state"))
        message += concat(" and saved its state; to give it this input again, add --replay-from ",
                          first_row);
    throw Failure(concat(message, ".", advice));
}

void run_collect(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_one_of({"--keep", "--rate"});
    check_kept_outputs(job);
    if (!arguments.has("--state"))
        arguments.refuse(Names{"--save-every", "--replay-from"}, "without --state");
    const Clock::duration between_saves = time_between_saves(arguments);

    CollectorStart start(job);
    const int64_t first_row = first_row_of_data(arguments, start);
    stop_on_signals();
    Collection collection = [&] {
        const Waiting waiting = wait_for_first_rows(job);
        return Collection(job, start, first_row);
    }();
    if (const std::exception_ptr ending = collection.run(between_saves))
        report(ending, arguments, first_row, start.rows());
    collection.summarise();
}

} // namespace

Command collect_command() {
    const About about = {
        Section::jobs, "Keep the unusual rows of a stream, as they arrive",
        "It reads each row once and needs a fixed amount of memory, so it can run on a pipe for "
        "ever. Give --rate to keep a share of the rows, or --keep to hold a fixed number.",
        "evenly collect log.csv --rate 0.05 --rows kept.csv"};
    std::vector<Flag> own = kept_output_flags("Write the numbers of the kept rows, counted from 0");
    own.insert(own.begin(), data_flag);
    own.insert(
        own.end(),
        {{"--model", "MODEL", "Keep the rows that are rare under this model, from evenly fit",
          Takes::model},
         {"--state", "FILE", "Save progress to this file, and resume from it if it exists",
          Takes::output},
         {"--save-every", "X",
          "Seconds between saves; it also saves when a pipe is idle for a tenth of that (default: "
          "10)"},
         {"--replay-from", "N",
          "DATA starts at row N of the stream; skip the rows that an earlier run has seen"},
         {"--skip-bad-rows", "", "Report bad lines and go on, instead of stopping", Takes::nothing},
         {"--time-column", "NAME",
          "A time stamp, which is written with the kept rows but not used to choose them"},
         {"--classes", "A,B,...",
          "List every label, if DATA cannot be read twice to find them, as in a pipe",
          Takes::list}});
    return {"collect", about, with_shared_flags(own, EVENLY_JOB_COLLECT, EVENLY_TOPIC_FOLDS),
            run_collect};
}

} // namespace evenly::cli
