// Keeps other runs away from a file that this one will replace.
#pragma once

#include <string>

namespace evenly::cli {

// It locks PATH.lock, since the file itself is replaced. The system lets go however the run ends.
class FileLock {
  public:
    // Fails at once if another run holds it.
    explicit FileLock(const std::string &path);
    FileLock(const FileLock &) = delete;
    FileLock &operator=(const FileLock &) = delete;
    ~FileLock();

  private:
    std::string path_;
    int descriptor_;
};

} // namespace evenly::cli
