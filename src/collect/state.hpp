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
    FitOptions fit_options{}; // where models are fitted
    Schema schema;
    Span<const char> class_names;
    double gap_value = no_gap_value;
    Bytes model;            // a cold start's, or none yet
    int64_t model_size = 0; // these two identify a fixed model
    uint32_t model_checksum = 0;
    Bytes attachment;

    StreamColumns stream_columns() const {
        return {columns, classes, schema.for_stream(), class_names, gap_value};
    }
};

int64_t state_size(const Collector &collector, Bytes attachment);
// `file` has exactly that size.
void save_collector(const Collector &collector, Bytes attachment, Span<uint8_t> file);

// For a state saved with a fixed model.
[[nodiscard]] Status collector_load_size(const Model &model, Bytes file, size_t &size,
                                         Error *error);
[[nodiscard]] Status load_collector(const Model &model, Bytes file, Memory memory,
                                    Collector *&collector, Error *error);

// For a state of cover without models.
[[nodiscard]] Status cover_load_size(Bytes file, size_t &size, Error *error);
[[nodiscard]] Status load_cover(Bytes file, Memory memory, Collector *&collector, Error *error);

// The two halves of any load. The first checks all of the header except its fitting options.
[[nodiscard]] Status read_header(Bytes file, StateHeader &header, SectionReader &rest,
                                 Error *error);
// The same, for a state without a fixed model.
[[nodiscard]] Status read_cold_header(Bytes file, StateHeader &header, SectionReader &rest,
                                      Error *error);
[[nodiscard]] Status read_fields(Collector &collector, SectionReader &rest, Error *error);

[[nodiscard]] Status damaged_state(const char *reason, Error *error);

} // namespace evenly
