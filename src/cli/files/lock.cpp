#include "files/lock.hpp"

#include "failure.hpp"
#include "files/output.hpp"
#include "system/files.hpp"
#include "text.hpp"

#include <cerrno>

namespace evenly::cli {

FileLock::FileLock(const std::string &path)
    : path_(followed(path) + ".lock"), descriptor_(system::lock_file(path_)) {
    if (descriptor_ >= 0) return;
    if (errno != EWOULDBLOCK) cannot_write(path_);
    throw Failure(concat(path, " is in use by another run; stop that one, or give another name"));
}

FileLock::~FileLock() { system::unlock_and_remove(path_, descriptor_); }

} // namespace evenly::cli
