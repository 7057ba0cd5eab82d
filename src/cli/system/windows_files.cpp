// Paths are UTF-8 in the narrow calls, as evenly.manifest asks.
#include "system/files.hpp"
#include "system/windows.hpp"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <system_error>

namespace evenly::cli::system {
namespace {

// As on POSIX, an open file bars nobody from using or removing it.
constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

void set_errno() {
    const std::error_condition cause =
        std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    errno = cause.category() == std::generic_category() ? cause.value() : EIO;
}

int descriptor_of(HANDLE file) {
    if (file != INVALID_HANDLE_VALUE)
        return _open_osfhandle(reinterpret_cast<intptr_t>(file), O_BINARY);
    set_errno();
    return -1;
}

uint64_t joined(DWORD high, DWORD low) { return uint64_t{high} << 32 | low; }

} // namespace

std::optional<FileFacts> facts_of(const std::string &path) {
    // To open a named pipe would use up its connection.
    if (path.rfind(R"(\\.\pipe\)", 0) == 0)
        return FileFacts{FileFacts::Kind::stream, {0, std::hash<std::string>()(path)}};
    const int descriptor = descriptor_of(CreateFileA(
        path.c_str(), 0, share_all, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
    if (descriptor < 0) return {};
    const std::optional<FileFacts> facts = facts_of(descriptor);
    close(descriptor);
    return facts;
}

std::optional<FileFacts> facts_of(int descriptor) {
    if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK)
        return FileFacts{FileFacts::Kind::stream, {0, descriptor}};
    BY_HANDLE_FILE_INFORMATION file;
    if (GetFileInformationByHandle(handle_of(descriptor), &file) == 0) {
        set_errno();
        return {};
    }
    const bool is_folder = (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return FileFacts{
        is_folder ? FileFacts::Kind::folder : FileFacts::Kind::ordinary,
        {file.dwVolumeSerialNumber, joined(file.nFileIndexHigh, file.nFileIndexLow)},
        static_cast<int64_t>(joined(file.nFileSizeHigh, file.nFileSizeLow)),
        joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)};
}

int open_file(const std::string &path, Access access) {
    const DWORD rights =
        (access != Access::write ? GENERIC_READ : 0) | (access != Access::read ? GENERIC_WRITE : 0);
    const int descriptor = descriptor_of(
        CreateFileA(path.c_str(), rights, share_all, nullptr, OPEN_EXISTING, 0, nullptr));
    if (descriptor >= 0) return descriptor;
    const int cause = errno;
    const std::optional<FileFacts> facts = facts_of(path);
    errno = facts && facts->kind == FileFacts::Kind::folder ? EISDIR : cause;
    return -1;
}

// A new file gets its folder's permissions. It is opened again so that Ctrl-C can remove it.
int create_draft(std::string &path, const std::string & /*target*/) {
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) return -1;
    close(descriptor);
    return open_file(path, Access::write);
}

int lock_file(const std::string &path) {
    HANDLE file = CreateFileA(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                              FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION)
        return descriptor_of(file);
    errno = EWOULDBLOCK;
    return -1;
}

void unlock_and_remove(const std::string & /*path*/, int descriptor) { close(descriptor); }

bool sync_file(int descriptor) { return _commit(descriptor) == 0; }

void sync_folder(const std::string & /*folder*/) {} // NTFS keeps a journal of its names

void *map_bytes(int descriptor, size_t size) {
    HANDLE mapping =
        CreateFileMappingA(handle_of(descriptor), nullptr, PAGE_READONLY, 0, 0, nullptr);
    void *start = mapping != nullptr ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : nullptr;
    if (start == nullptr) set_errno();
    if (mapping != nullptr) CloseHandle(mapping);
    return start;
}

void unmap_bytes(void *start, size_t /*size*/) { UnmapViewOfFile(start); }

size_t bytes_held(int descriptor) {
    DWORD held = 0;
    return PeekNamedPipe(handle_of(descriptor), nullptr, 0, nullptr, &held, nullptr) != 0 ? held
                                                                                          : 0;
}

} // namespace evenly::cli::system
