#include "collect/state.hpp"

namespace evenly {
namespace {

template <class Archive, class Header> void header_fields(Archive &archive, Header &header) {
    archive(header.cold, header.columns, header.classes);
    option_fields(archive, header.options);
    if (header.cold != 0)
        fit_option_fields(archive, header.fit_options);
    else
        archive(header.model_checksum, header.model_size);
}

uint32_t checksum_of(const Model &model) {
    constexpr int64_t after_magic_and_version = 12;
    return Reader(model_file(model).slice(after_magic_and_version, 4)).value<uint32_t>();
}

StateHeader header_of(const Collector &collector) {
    StateHeader header;
    header.columns = static_cast<int32_t>(collector.shape().columns);
    header.classes = static_cast<int32_t>(collector.shape().classes);
    header.options = collector.options();
    if (const Learner *learner = collector.learner()) {
        header.cold = 1;
        header.fit_options = learner->fit_options;
    } else {
        header.model_size = model_file(*collector.model()).size;
        header.model_checksum = checksum_of(*collector.model());
    }
    return header;
}

void write_body(const Collector &collector, Saver &saver) {
    const StateHeader header = header_of(collector);
    const Learner *learner = collector.learner();
    header_fields(saver, header);
    if (learner != nullptr)
        saver.out.section(collector.model() != nullptr ? model_file(*collector.model()) : Bytes());
    Collector::fields(saver, collector);
    if (learner != nullptr) Learner::fields(saver, *learner);
}

Status read_fixed_header(const Model &model, Bytes file, StateHeader &header, Loader &rest,
                         Error *error) {
    EVENLY_TRY(read_header(file, header, rest, error));
    if (header.cold != 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "this state was saved from a cold start; load it without a model");
    if (header.model_size != model_file(model).size || header.model_checksum != checksum_of(model))
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "this state was saved with another model; load it with that one, or start a "
                    "new collector");
    const evenly_model_info info = describe(model);
    if (header.columns != info.columns || header.classes != info.classes)
        return damaged_state("its shape is not its model's", error);
    return EVENLY_OK;
}

} // namespace

Status damaged_state(const char *reason, Error *error) {
    return fail(error, EVENLY_BAD_FILE, "the %s is damaged: %s", state_file.name, reason);
}

int64_t state_size(const Collector &collector) {
    Saver counter;
    write_body(collector, counter);
    return file_header_size + counter.out.size();
}

void save_collector(const Collector &collector, Span<uint8_t> file) {
    Saver saver{Writer(file.slice(file_header_size, file.size - file_header_size))};
    write_body(collector, saver);
    seal(state_file, file);
}

Status read_header(Bytes file, StateHeader &header, Loader &rest, Error *error) {
    Bytes body;
    uint32_t version = 0;
    EVENLY_TRY(unseal(state_file, file, body, version, error));
    rest.in = Reader(body);
    header.options = default_collector_options();
    header_fields(rest, header);
    header.fit_options.classes = header.classes;
    if (!rest.in.ok() || !is_count(header.cold, 1) ||
        check_collector_options(header.options, nullptr) != EVENLY_OK)
        return damaged_state("its options are out of range", error);
    if (header.options.keep > body.size / Reservoir::slot_bytes)
        return damaged_state("it is too short for its reservoir", error);
    return EVENLY_OK;
}

Status read_fields(Collector &collector, Loader &rest, Error *error) {
    Learner *learner = collector.learner();
    Collector::fields(rest, collector);
    if (learner != nullptr) Learner::fields(rest, *learner);
    if (!rest.in.finished()) return damaged_state("its length does not suit its options", error);
    if (!collector.valid() || (learner != nullptr && !learner->valid()))
        return damaged_state("it holds values that no collector can reach", error);
    return EVENLY_OK;
}

Status collector_load_size(const Model &model, Bytes file, size_t &size, Error *error) {
    StateHeader header;
    Loader rest;
    EVENLY_TRY(read_fixed_header(model, file, header, rest, error));
    return collector_size(model, header.options, size, error);
}

Status load_collector(const Model &model, Bytes file, Memory memory, Collector *&collector,
                      Error *error) {
    StateHeader header;
    Loader rest;
    EVENLY_TRY(read_fixed_header(model, file, header, rest, error));
    EVENLY_TRY(start_collector(model, header.options, memory, collector, error));
    return read_fields(*collector, rest, error);
}

} // namespace evenly
