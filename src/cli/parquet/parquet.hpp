// All that the program asks of Apache Arrow's library. A build without it links absent.cpp.
#pragma once

#include "files/input.hpp"
#include "text.hpp"

#include <evenly/evenly.hpp>

#include <variant>

namespace evenly::cli {

// The fifth byte starts a page or the footer, and tells it from a header such as PAR1,PAR2.
constexpr std::string_view parquet_start = "PAR1\x15";

// Fails, and says how to get Parquet, in a build without it.
void require_parquet(const std::string &file);

// It holds one row group of each column that was asked for. A damaged file gives a Failure.
class ParquetFile {
  public:
    virtual ~ParquetFile() = default;

    virtual Names names() const = 0;
    virtual int64_t rows() const = 0;
    virtual Column read(size_t column, int64_t first_row, int64_t count) = 0;
    // Each cell as text; a gap is empty.
    virtual Names spell_row(int64_t row) = 0;
};

std::shared_ptr<ParquetFile> open_parquet(Input &input);

// One column with the chunks of all. None unless all are Arrow's, and of one type.
std::optional<Column> join_arrow_columns(const std::vector<Column> &parts);

struct ParquetRow {
    std::shared_ptr<ParquetFile> file; // null for a row of another format
    int64_t row = 0;
};

// The bytes of a file with these rows, in the types that they have. None unless all come from
// Parquet files whose columns have these names, and the same types.
std::optional<std::string> parquet_of_rows(const std::vector<ParquetRow> &rows, const Names &names);

struct PlainColumn {
    std::string name;
    std::variant<std::vector<int64_t>, std::vector<double>, Names> values;
    std::vector<uint8_t> present = {}; // 0 for a gap; empty if there is none
};

std::string parquet_of_columns(const std::vector<PlainColumn> &columns);

} // namespace evenly::cli
