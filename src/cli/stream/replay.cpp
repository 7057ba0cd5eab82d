#include "stream/replay.hpp"

namespace evenly::cli {

int64_t first_row_of_data(const Arguments &arguments, const CollectorStart &start) {
    const int64_t first =
        arguments.integer("--replay-from", 0, EVENLY_MAX_ROWS).value_or(start.rows());
    if (first <= start.rows()) return first;
    throw Failure(concat(arguments.text("--state"), " has seen only ", counted(start.rows(), "row"),
                         ", so rows are missing before --replay-from ", first, "; replay from row ",
                         start.rows(), " or an earlier one"));
}

void replay(Job &job, const CollectorStart &start, RowStream &stream, int64_t first_row) {
    const int64_t end = start.rows();
    if (first_row == end) return;
    const auto refuse = [&](const auto &...why) {
        throw Failure(concat(stream.batch().file, " does not replay the stream of ",
                             job.arguments.text("--state"), " from row ", first_row, ": ", why...,
                             ". If its rows are new, leave out --replay-from"));
    };
    // A row that the collector refused has no number, and only a collector can tell which those
    // are.
    std::optional<Collector> judge;
    if (job.arguments.has("--skip-bad-rows")) judge = start.copy();
    const auto check = [&](const Dataset &batch) {
        if (judge) offer(*judge, batch);
    };
    for (int64_t row = first_row; row < end; row += stream.batch().rows.rows) {
        if (!stream.next(std::min<int64_t>(end - row, EVENLY_COLLECT_ROUND), check))
            refuse("it ends before row ", row, ", and the state has seen ", end);
        job.progress.show(concat(row, " of ", end, " rows replayed"));
    }
    const int64_t checksum = start.held.last_row_checksum;
    if (checksum >= 0 && checksum != stream.last_row_checksum())
        refuse("row ", end - 1, " is not the one that the state saw");
    job.summary.add({"replayed_rows", "rows seen before, and skipped"}, end - first_row);
}

} // namespace evenly::cli
