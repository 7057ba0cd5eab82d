// A collector's saved state. docs/formats.md gives the format.
#pragma once

#include "collect/learner.hpp"

namespace evenly {

constexpr FileKind state_file = {"EVENLYCO", 2, "collector state"};

// All that must be known before the memory can be laid out.
struct StateHeader {
    int32_t cold = 0;
    int32_t columns = 0;
    int32_t classes = 0;
    CollectorOptions options{};
    FitOptions fit_options{}; // from a cold start
    Schema schema;
    Bytes model;            // a cold start's, or none yet
    int64_t model_size = 0; // these two identify a fixed model
    uint32_t model_checksum = 0;

    StreamColumns stream_columns() const { return {columns, schema.for_stream()}; }
};

int64_t state_size(const Collector &collector);
// `file` has exactly that size.
void save_collector(const Collector &collector, Span<uint8_t> file);

// For a state saved with a fixed model.
[[nodiscard]] Status collector_load_size(const Model &model, Bytes file, size_t &size,
                                         Error *error);
[[nodiscard]] Status load_collector(const Model &model, Bytes file, Memory memory,
                                    Collector *&collector, Error *error);

// The two halves of any load. The first checks all of the header except its fitting options.
[[nodiscard]] Status read_header(Bytes file, StateHeader &header, SectionReader &rest,
                                 Error *error);
[[nodiscard]] Status read_fields(Collector &collector, SectionReader &rest, Error *error);

[[nodiscard]] Status damaged_state(const char *reason, Error *error);

} // namespace evenly
