// The calls on files that differ between POSIX and Windows. One that fails sets `errno`.
//
// A file is a descriptor of the C library, so `read`, `write`, `lseek` and `close` serve
// everywhere.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace evenly::cli::system {

struct FileFacts {
    enum class Kind { ordinary, folder, stream };

    Kind kind = Kind::stream;
    std::pair<uint64_t, uint64_t> identity; // the same under each of a file's names
    int64_t size = 0;
    uint64_t written = 0; // when, in the system's own units

    bool is_ordinary() const { return kind == Kind::ordinary; }
};

std::optional<FileFacts> facts_of(const std::string &path);
std::optional<FileFacts> facts_of(int descriptor);

enum class Access { read, write, both };

// These three return a descriptor, or -1.
int open_file(const std::string &path, Access access); // which must exist
// Replaces the XXXXXX that ends `path`, and makes that file, with the permissions for `target`.
int create_draft(std::string &path, const std::string &target);
// Makes the file if need be. Fails with EWOULDBLOCK while another process has it locked.
int lock_file(const std::string &path);
void unlock_and_remove(const std::string &path, int descriptor);

// Puts the bytes on the disk, where the file system can promise that.
bool sync_file(int descriptor);
// The same for a new name.
void sync_folder(const std::string &folder);

void *map_bytes(int descriptor, size_t size); // to be read only; or null
void unmap_bytes(void *start, size_t size);

// How many wait in a pipe; 0 for an ordinary file.
size_t bytes_held(int descriptor);

} // namespace evenly::cli::system
