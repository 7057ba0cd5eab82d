// --replay-from: passing over the rows of DATA that a state has seen.
#pragma once

#include "stream/collector.hpp"
#include "stream/row_stream.hpp"

namespace evenly::cli {

// The number in the stream of DATA's first row. Fails if rows would be missing before it.
int64_t first_row_of_data(const Arguments &arguments, const CollectorStart &start);

// Reads from that row up to the state's. Fails unless the last is the row that the state saw last.
void replay(Job &job, const CollectorStart &start, RowStream &stream, int64_t first_row);

} // namespace evenly::cli
