// What this library does with a file that a later one has added a section to.
#include "model/parts.hpp"
#include "support/api.hpp"
#include "support/files.hpp"

using namespace testing;

namespace {

using File = std::vector<uint8_t>;

// Puts a section of 3 bytes before the others.
File with_section(File file, const char *tag, uint8_t use) {
    File section(24);
    std::memcpy(section.data(), tag, 4);
    section[4] = use;
    section[8] = 3;
    file.insert(file.begin() + evenly::file_header_size, section.begin(), section.end());
    evenly::seal(evenly::model_kind, {file.data(), static_cast<int64_t>(file.size())});
    return file;
}

evenly_status load_status(const File &file, Checked &error) {
    size_t size = 0;
    return evenly_model_load_size(file.data(), file.size(), nullptr, &size, &error);
}

} // namespace

TEST_CASE("an unknown section is passed over if it is skippable, and refused if it is needed") {
    const Table table = banana(100);
    Fitted fitted(table, small_flow(1));
    const File grown = with_section(fitted.save(), "NEW!", 0);
    CHECK(Model::load(grown).weigh(table) == fitted.weights());
    CHECK(Model::load(grown).save() == grown);

    Checked error;
    CHECK(load_status(with_section(fitted.save(), "NEW!", 1), error) == EVENLY_NEWER_VERSION);
    CHECK(error.says("\"NEW!\""));
    CHECK(load_status(with_section(fitted.save(), "AXES", 1), error) == EVENLY_BAD_FILE);
}

TEST_CASE("a model gives its file's own version, and one of format 1 stays loose with labels") {
    Model old = Model::load(read_bytes(EVENLY_TESTS_DIR "/collect/saved/model.evenly"));
    CHECK(old.info().format_version == 1);
    const Table table = normal_table(100, old.info().columns);
    Model again = Model::load(Fitted::calibrated(old, table).save());
    CHECK(again.info().format_version == 2);
    CHECK(again.info().loose_labels == 1);
    CHECK(again.score(table) == old.score(table));
    CHECK(Fitted(table, small_flow(1)).info().loose_labels == 0);
}
