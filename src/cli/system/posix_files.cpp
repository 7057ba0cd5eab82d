#include "system/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

namespace evenly::cli::system {
namespace {

FileFacts facts_in(const struct stat &status) {
    using Kind = FileFacts::Kind;
    return {S_ISREG(status.st_mode)   ? Kind::ordinary
            : S_ISDIR(status.st_mode) ? Kind::folder
                                      : Kind::stream,
            {status.st_dev, status.st_ino},
            status.st_size,
            static_cast<uint64_t>(status.st_mtim.tv_sec) * 1000000000 + status.st_mtim.tv_nsec};
}

mode_t permissions_for(const std::string &target) {
    struct stat existing = {};
    if (stat(target.c_str(), &existing) == 0) return existing.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

} // namespace

std::optional<FileFacts> facts_of(const std::string &path) {
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) return {};
    return facts_in(status);
}

std::optional<FileFacts> facts_of(int descriptor) {
    struct stat status = {};
    if (fstat(descriptor, &status) != 0) return {};
    return facts_in(status);
}

int open_file(const std::string &path, Access access) {
    return open(path.c_str(), access == Access::read    ? O_RDONLY
                              : access == Access::write ? O_WRONLY
                                                        : O_RDWR);
}

int create_draft(std::string &path, const std::string &target) {
    const int descriptor = mkstemp(path.data());
    if (descriptor >= 0) fchmod(descriptor, permissions_for(target)); // not every disk has them
    return descriptor;
}

int lock_file(const std::string &path) {
    // A run that ends removes its lock file, perhaps just after this one opened it.
    for (;;) {
        const int descriptor = open(path.c_str(), O_RDWR | O_CREAT, 0666);
        if (descriptor < 0) return -1;
        struct stat status = {};
        const bool locked =
            flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &status) == 0;
        if (locked && status.st_nlink > 0) return descriptor;
        const int cause = errno;
        close(descriptor);
        errno = cause;
        if (!locked) return -1;
    }
}

void unlock_and_remove(const std::string &path, int descriptor) {
    unlink(path.c_str());
    close(descriptor);
}

bool sync_file(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

void sync_folder(const std::string &folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

void *map_bytes(int descriptor, size_t size) {
    void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return start != MAP_FAILED ? start : nullptr;
}

void unmap_bytes(void *start, size_t size) { munmap(start, size); }

size_t bytes_held(int descriptor) {
    const std::optional<FileFacts> facts = facts_of(descriptor);
    int held = 0;
    if (facts && !facts->is_ordinary()) ioctl(descriptor, FIONREAD, &held);
    return held;
}

} // namespace evenly::cli::system
