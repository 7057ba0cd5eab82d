#include "files/lock.hpp"

#include "failure.hpp"
#include "files/output.hpp"
#include "text.hpp"

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace evenly::cli {

FileLock::FileLock(const std::string &path) : path_(followed(path) + ".lock") {
    // A run that ends removes its lock file, perhaps just after this one opened it.
    for (struct stat status = {}; status.st_nlink == 0;) {
        if (descriptor_ >= 0) close(descriptor_);
        descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT, 0666);
        if (descriptor_ < 0) cannot_write(path_);
        if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor_, &status) == 0)
            continue;
        if (errno != EWOULDBLOCK) cannot_write(path_);
        throw Failure(
            concat(path, " is in use by another run; stop that one, or give another name"));
    }
}

FileLock::~FileLock() {
    unlink(path_.c_str());
    close(descriptor_);
}

} // namespace evenly::cli
