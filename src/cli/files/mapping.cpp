#include "files/mapping.hpp"

#include "failure.hpp"
#include "system/files.hpp"
#include "system/process.hpp"
#include "text.hpp"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <list>
#include <thread>

namespace evenly::cli {
namespace {

struct Mapping {
    std::string path;
    system::FileFacts facts;
    void *start;
    std::string complaint;

    // A file that was removed, or replaced by renaming, keeps its bytes for those who have it open.
    bool changed() const {
        const auto now = system::facts_of(path);
        return now && now->identity == facts.identity &&
               (now->size != facts.size || now->written != facts.written);
    }
};

// Only the main thread changes these, and only while no other is at work.
std::list<Mapping> mappings;
std::list<Mapping> spoiled; // no longer mapped
std::function<void(const std::string &)> stop_process;

// The thread was reading the mapping, so it holds no lock of malloc or stdio, and may report.
void report_lost_bytes(const void *address) {
    static std::atomic<bool> reported{false};
    for (const Mapping &mapping : mappings) {
        const uintptr_t offset =
            reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(mapping.start);
        if (offset >= static_cast<uintptr_t>(mapping.facts.size)) continue;
        while (reported.exchange(true)) std::this_thread::sleep_for(std::chrono::seconds(1));
        stop_process(mapping.complaint);
    }
}

} // namespace

std::optional<SharedBytes> map_file(const std::string &path, int descriptor) {
    const auto facts = system::facts_of(descriptor);
    if (!facts || !facts->is_ordinary() || facts->size == 0) return {};
    const auto size = static_cast<size_t>(facts->size);
    if (static_cast<int64_t>(size) != facts->size) throw std::bad_alloc();
    Mapping mapping = {path == "-" ? "/dev/stdin" : path, *facts, nullptr, {}};
    mapping.complaint = concat(input_name(path), " was cut short or changed while it was being ",
                               "read; run again when nothing is writing to it");
    mapping.start = system::map_bytes(descriptor, size);
    if (mapping.start == nullptr)
        throw Failure(concat("cannot read ", input_name(path), ": ", std::strerror(errno)));

    const auto entry = mappings.insert(mappings.end(), std::move(mapping));
    const auto release = [entry, size](void *start) {
        system::unmap_bytes(start, size);
        if (entry->changed())
            spoiled.splice(spoiled.end(), mappings, entry);
        else
            mappings.erase(entry);
    };
    return SharedBytes{{static_cast<const char *>(entry->start), size},
                       std::shared_ptr<void>(entry->start, release)};
}

void check_mapped_files() {
    if (!spoiled.empty()) throw Failure(spoiled.front().complaint);
    for (const Mapping &mapping : mappings)
        if (mapping.changed()) throw Failure(mapping.complaint);
}

void on_lost_mapping(std::function<void(const std::string &)> stop) {
    stop_process = std::move(stop);
    system::on_lost_bytes(report_lost_bytes);
}

} // namespace evenly::cli
