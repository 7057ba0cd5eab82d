// Stands in for Apache Arrow's library in a build without it.
#include "failure.hpp"
#include "parquet/parquet.hpp"

namespace evenly::cli {

void require_parquet(const std::string &file) {
    throw Failure(concat(file, " is Parquet, which this build of evenly cannot read or write. ",
                         "Install Apache Arrow's libparquet, as from conda-forge, and build with ",
                         "-Dparquet=enabled; or use CSV"));
}

std::shared_ptr<ParquetFile> open_parquet(Input &input) {
    require_parquet(input.name());
    return {};
}

std::optional<Column> join_arrow_columns(const std::vector<Column> &) { return {}; }

std::optional<std::string> parquet_of_rows(const std::vector<ParquetRow> &, const Names &) {
    return {};
}

std::string parquet_of_columns(const std::vector<PlainColumn> &) {
    require_parquet("the output");
    return {};
}

} // namespace evenly::cli
