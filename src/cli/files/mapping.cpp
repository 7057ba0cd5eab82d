#include "files/mapping.hpp"

#include "failure.hpp"
#include "text.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <list>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace evenly::cli {
namespace {

struct Mapping {
    std::string path;
    struct stat status;
    std::filesystem::file_time_type written;
    void *start;
    std::string complaint;

    // A file that was removed, or replaced by renaming, keeps its bytes for those who have it open.
    bool changed() const {
        struct stat now = {};
        std::error_code ignored;
        return stat(path.c_str(), &now) == 0 && now.st_dev == status.st_dev &&
               now.st_ino == status.st_ino &&
               (now.st_size != status.st_size ||
                std::filesystem::last_write_time(path, ignored) != written);
    }
};

// Only the main thread changes these, and only while no other is at work.
std::list<Mapping> mappings;
std::list<Mapping> spoiled; // no longer mapped
std::function<void(const std::string &)> stop_process;

// The thread was reading the mapping, so it holds no lock of malloc or stdio, and may report.
void on_bus_error(int signal, siginfo_t *fault, void * /*context*/) {
    static std::atomic<bool> reported{false};
    for (const Mapping &mapping : mappings) {
        const uintptr_t offset = reinterpret_cast<uintptr_t>(fault->si_addr) -
                                 reinterpret_cast<uintptr_t>(mapping.start);
        if (offset >= static_cast<uintptr_t>(mapping.status.st_size)) continue;
        while (reported.exchange(true)) pause();
        stop_process(mapping.complaint);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

std::optional<SharedBytes> map_file(const std::string &path, int descriptor) {
    Mapping mapping = {path == "-" ? "/dev/stdin" : path, {}, {}, nullptr, {}};
    struct stat &status = mapping.status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return {};
    const auto size = static_cast<size_t>(status.st_size);
    if (static_cast<off_t>(size) != status.st_size) throw std::bad_alloc();
    std::error_code ignored;
    mapping.written = std::filesystem::last_write_time(mapping.path, ignored);
    mapping.complaint = concat(input_name(path), " was cut short or changed while it was being ",
                               "read; run again when nothing is writing to it");
    mapping.start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping.start == MAP_FAILED)
        throw Failure(concat("cannot read ", input_name(path), ": ", std::strerror(errno)));

    const auto entry = mappings.insert(mappings.end(), std::move(mapping));
    const auto release = [entry, size](void *start) {
        munmap(start, size);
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
    struct sigaction action = {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
}

} // namespace evenly::cli
