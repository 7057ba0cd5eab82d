#include "selection/kept_rows.hpp"

#include <algorithm>
#include <numeric>

namespace evenly::cli {

const Flag rows_flag = {"--rows", "FILE", "The kept rows themselves, as they are written in DATA",
                        Takes::text_output};
const Flag verbatim_flag = {"--verbatim", "", "Put no apostrophe before formulas in the kept rows",
                            Takes::nothing};

std::string kept_text(const Arguments &arguments, const Line &line) {
    return arguments.has("--verbatim") ? line.verbatim() : line.guarded();
}

void keep_data(Job &job) {
    for (const std::string &path : job.arguments.texts("DATA")) job.inputs.keep(path);
}

// A row is held only while it waits for one that comes later in the file.
void copy_rows(Job &job, const Dataset &data, const std::vector<int64_t> &rows) {
    std::vector<size_t> places(rows.size());
    std::iota(places.begin(), places.end(), 0);
    std::stable_sort(places.begin(), places.end(),
                     [&](size_t a, size_t b) { return rows[a] < rows[b]; });
    const Schema schema = data.schema();
    const DataSource source = open_data(job, &schema, {}, true);
    Output &output = job.output("--rows");
    output.write(kept_text(job.arguments, source.table->header_line()));
    std::map<size_t, std::string> waiting;
    size_t written = 0;
    int64_t first = 0; // the rows of the last read
    int64_t end = 0;
    for (const size_t place : places) {
        while (rows[place] >= end) {
            first = end;
            end += source.table->read_some({}, EVENLY_COLLECT_ROUND).numbers.rows;
            if (end == first) throw Failure(concat(data.file, " changed while it was being read"));
        }
        waiting[place] = kept_text(job.arguments, source.table->row_line(rows[place] - first));
        for (; waiting.count(written) > 0; ++written)
            output.write(waiting.extract(written).mapped());
    }
}

} // namespace evenly::cli
