#include "selection/kept_rows.hpp"

#include "files/writers.hpp"

#include <algorithm>
#include <numeric>

namespace evenly::cli {

const Flag rows_flag = {"--rows", "FILE", "Write the kept rows themselves, with all their columns",
                        Takes::text_output};
const Flag verbatim_flag = {
    "--verbatim", "",
    "Do not put an apostrophe before cells that a spreadsheet would run as formulas",
    Takes::nothing};

std::string text_of(const Arguments &arguments, const Line &line) {
    return arguments.has(verbatim_flag.name) ? line.verbatim() : line.guarded();
}

Names names_or_numbers(Names names, size_t width) {
    for (size_t column = names.size(); column < width; ++column)
        names.push_back(concat("column_", column));
    return names;
}

void write_parquet_rows(Output &output, const Names &names, std::vector<RowValues> rows) {
    std::vector<Names> cells;
    std::vector<ParquetRow> originals;
    for (RowValues &row : rows) {
        cells.push_back(std::move(row.cells));
        originals.push_back(std::move(row.original));
    }
    if (const auto bytes = parquet_of_rows(originals, names)) return output.write(*bytes);
    write_cells(output, names, cells);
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
    Output &output = job.output("--rows");
    const bool as_parquet = is_parquet(output); // which is written whole, at the end
    if (!as_parquet) output.write(text_of(job.arguments, reader->header_line()));
    std::vector<RowValues> values(as_parquet ? rows.size() : 0);
    std::map<size_t, std::string> waiting;
    size_t written = 0;
    int64_t first = 0; // the rows of the last read
    int64_t end = 0;
    for (const size_t place : places) {
        while (rows[place] >= end) {
            first = end;
            end += reader->load(EVENLY_COLLECT_ROUND);
            if (end == first) throw Failure(concat(data.file, " changed while it was being read"));
        }
        if (as_parquet)
            values[place] = reader->row_values(rows[place] - first);
        else
            waiting[place] = text_of(job.arguments, reader->row_line(rows[place] - first));
        for (; waiting.count(written) > 0; ++written)
            output.write(waiting.extract(written).mapped());
    }
    if (as_parquet)
        write_parquet_rows(output, names_or_numbers(reader->heading.names, reader->heading.width),
                           std::move(values));
}

} // namespace evenly::cli
