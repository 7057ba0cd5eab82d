#include "files/input.hpp"

#include "failure.hpp"
#include "text.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace evenly::cli {
namespace {

[[noreturn]] void cannot_read(const std::string &name) {
    throw Failure(concat("cannot read ", name, ": ", std::strerror(errno)));
}

} // namespace

Input Input::open(const std::string &path) {
    Input input;
    input.name_ = path == "-" ? "standard input" : path;
    if (path == "-") {
        input.file_.reset(stdin, [](std::FILE *) {});
        return input;
    }
    std::FILE *file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) cannot_read(path);
    input.file_.reset(file, [](std::FILE *open) { std::fclose(open); });
    return input;
}

Input Input::from_bytes(std::string name, std::string_view bytes) {
    Input input;
    input.name_ = std::move(name);
    input.buffer_ = bytes;
    return input;
}

bool Input::fill() {
    if (!file_) return false;
    std::array<char, 1 << 16> piece;
    ssize_t count = 0;
    // Not fread, which would wait for a whole piece while a pipe's row is ready.
    do count = read(fileno(file_.get()), piece.data(), piece.size());
    while (count < 0 && errno == EINTR);
    if (count < 0) cannot_read(name_);
    if (count == 0) file_.reset();
    buffer_.erase(0, consumed_).append(piece.data(), count);
    consumed_ = 0;
    return count > 0;
}

bool Input::ready() const {
    if (!file_) return true;
    pollfd request = {fileno(file_.get()), POLLIN, 0};
    return poll(&request, 1, 0) > 0;
}

SharedBytes Input::whole() {
    struct stat status = {};
    if (file_ && fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size > 0) {
        const auto size = static_cast<size_t>(status.st_size);
        if (static_cast<off_t>(size) != status.st_size) throw std::bad_alloc();
        void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file_.get()), 0);
        if (start == MAP_FAILED) cannot_read(name_);
        return {{static_cast<const char *>(start), size},
                std::shared_ptr<void>(start, [size](void *mapped) { munmap(mapped, size); })};
    }
    while (fill()) continue;
    const auto copy = std::make_shared<const std::string>(std::move(buffer_));
    buffer_.clear();
    return {*copy, copy};
}

bool is_pipe(const std::string &path) {
    struct stat status = {};
    return path == "-" || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode));
}

} // namespace evenly::cli
