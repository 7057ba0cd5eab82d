#include "selection/kept_rows.hpp"

#include "files/writers.hpp"

#include <algorithm>
#include <numeric>

namespace evenly::cli {

const Flag rows_flag = {"--rows", "FILE", "The kept rows themselves, as they are written in DATA",
                        Takes::text_output};
const Flag verbatim_flag = {"--verbatim", "", "Put no apostrophe before formulas in the kept rows",
                            Takes::nothing};

RowWriter::RowWriter(const Arguments &arguments, const TableReader &reader, Output &output)
    : reader_(reader), output_(output), verbatim_(arguments.has("--verbatim")),
      as_parquet_(is_parquet(output)) {
    if (!as_parquet_) output_.write(text_of(reader.header_line()));
}

std::string RowWriter::text_of(const Line &line) const {
    return verbatim_ ? line.verbatim() : line.guarded();
}

RowWriter::Row RowWriter::take(int64_t row) const {
    if (as_parquet_) return {{}, reader_.row_values(row)};
    return {text_of(reader_.row_line(row)), {}};
}

void RowWriter::write(Row row) {
    if (!as_parquet_) return output_.write(row.text);
    cells_.push_back(std::move(row.values.cells));
    originals_.push_back(std::move(row.values.original));
}

void RowWriter::finish() {
    if (!as_parquet_) return;
    Names names = reader_.heading.names;
    for (size_t column = names.size(); column < reader_.heading.width; ++column)
        names.push_back(concat("column_", column));
    if (const auto bytes = parquet_of_rows(originals_, names)) return output_.write(*bytes);
    write_cells(output_, names, cells_);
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
    const auto reader = open_reader(job, "DATA", data.format, true);
    RowWriter writer(job.arguments, *reader, job.output("--rows"));
    std::map<size_t, RowWriter::Row> waiting;
    size_t written = 0;
    int64_t first = 0; // the rows of the last read
    int64_t end = 0;
    for (const size_t place : places) {
        while (rows[place] >= end) {
            first = end;
            end += reader->read_some({}, EVENLY_COLLECT_ROUND).rows;
            if (end == first) throw Failure(concat(data.file, " changed while it was being read"));
        }
        waiting[place] = writer.take(rows[place] - first);
        for (; waiting.count(written) > 0; ++written)
            writer.write(std::move(waiting.extract(written).mapped()));
    }
    writer.finish();
}

} // namespace evenly::cli
