#include "files/growing_file.hpp"

#include "files/output.hpp"

#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace evenly::cli {

GrowingFile::GrowingFile(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR)) {
    if (descriptor_ < 0) cannot_write(path_);
}

GrowingFile::~GrowingFile() { close(descriptor_); }

int64_t GrowingFile::size() const { return lseek(descriptor_, 0, SEEK_END); }

std::string GrowingFile::read(int64_t offset, size_t count) const {
    std::string bytes(count, '\0');
    const ssize_t got = pread(descriptor_, bytes.data(), count, offset);
    if (got < 0) cannot_write(path_);
    bytes.resize(got);
    return bytes;
}

void GrowingFile::write(int64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) cannot_write(path_);
        bytes.remove_prefix(count);
        offset += count;
    }
    if (fsync(descriptor_) != 0 && errno != EINVAL) cannot_write(path_);
}

} // namespace evenly::cli
