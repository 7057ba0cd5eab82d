#include "files/input.hpp"

#include "failure.hpp"
#include "files/mapping.hpp"
#include "files/waiting.hpp"
#include "system/files.hpp"
#include "text.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <map>
#include <unistd.h>
#include <utility>

namespace evenly::cli {
namespace {

constexpr size_t piece_bytes = 1 << 16;

[[noreturn]] void cannot_read(const std::string &path) {
    throw Failure(concat("cannot read ", input_name(path), ": ", std::strerror(errno)));
}

class FileSource final : public Source {
  public:
    explicit FileSource(const std::string &path)
        : path_(path), descriptor_(path == "-" ? dup(STDIN_FILENO)
                                               : system::open_file(path, system::Access::read)) {
        if (descriptor_ < 0 && errno == EINTR) throw_if_stopped();
        if (descriptor_ < 0) cannot_read(path_);
    }
    FileSource(const FileSource &) = delete;
    FileSource &operator=(const FileSource &) = delete;
    ~FileSource() override { close(descriptor_); }

    bool append_to(std::string &buffer) override {
        std::array<char, piece_bytes> piece;
        ssize_t count = 0;
        // Not fread, which would wait for a whole piece while a pipe's row is ready.
        do {
            await_bytes(descriptor_);
            count = read(descriptor_, piece.data(), allowance());
        } while (count < 0 && errno == EINTR);
        if (count < 0) cannot_read(path_);
        if (left_) *left_ -= count;
        buffer.append(piece.data(), count);
        return count > 0;
    }

    bool ready() override { return bytes_come(descriptor_) && !is_spent(); }

    std::optional<SharedBytes> in_place() override { return map_file(path_, descriptor_); }

  private:
    // After a stop is requested, it still takes what a pipe held then, which nothing can read
    // again.
    bool is_spent() {
        if (stop_requested() && !left_) left_ = system::bytes_held(descriptor_);
        return left_ == size_t{0};
    }

    size_t allowance() {
        if (is_spent()) throw Stopped();
        return std::min(left_.value_or(piece_bytes), piece_bytes);
    }

    std::string path_;
    int descriptor_;
    std::optional<size_t> left_;
};

class MemorySource final : public Source {
  public:
    explicit MemorySource(SharedBytes all) : all_(std::move(all)), rest_(all_.bytes) {}

    bool append_to(std::string &buffer) override {
        const std::string_view piece = rest_.substr(0, piece_bytes);
        rest_.remove_prefix(piece.size());
        buffer += piece;
        return !piece.empty();
    }

    bool ready() override { return true; }
    std::optional<SharedBytes> in_place() override { return all_; }

  private:
    SharedBytes all_;
    std::string_view rest_;
};

} // namespace

Input Input::open(const std::string &path) {
    return {input_name(path), std::make_shared<FileSource>(path)};
}

Input Input::from_bytes(std::string name, std::string_view bytes) {
    Input input(std::move(name), nullptr);
    input.buffer_ = bytes;
    return input;
}

Input Input::from_shared(std::string name, SharedBytes bytes) {
    return {std::move(name), std::make_shared<MemorySource>(std::move(bytes))};
}

bool Input::fill() {
    if (!source_) return false;
    buffer_.erase(0, consumed_);
    consumed_ = 0;
    if (!source_->append_to(buffer_)) source_.reset();
    return source_ != nullptr;
}

void Input::take(size_t count, std::string &taken) {
    taken.swap(buffer_);
    taken.erase(0, std::exchange(consumed_, 0));
    buffer_.assign(taken, count);
    taken.resize(count);
}

void Input::put_back(std::string_view bytes) {
    buffer_.replace(0, consumed_, bytes);
    consumed_ = 0;
}

bool Input::comes_next(std::string_view bytes) {
    while (buffered().size() < bytes.size() && starts_with(bytes, buffered()))
        if (!fill()) break;
    return starts_with(buffered(), bytes);
}

SharedBytes Input::whole() {
    if (source_)
        if (const std::optional<SharedBytes> all = source_->in_place()) return *all;
    while (fill()) continue;
    const auto copy = std::make_shared<const std::string>(std::move(buffer_));
    buffer_.clear();
    return {*copy, copy};
}

std::string input_name(const std::string &path) { return path == "-" ? "standard input" : path; }

void check_distinct_files(const Names &paths) {
    std::map<decltype(system::FileFacts::identity), std::string> seen;
    for (const std::string &path : paths) {
        const auto facts = path == "-" ? system::facts_of(STDIN_FILENO) : system::facts_of(path);
        if (!facts) cannot_read(path);
        const auto [first, is_new] = seen.try_emplace(facts->identity, path);
        if (!is_new)
            throw UsageError(
                concat(input_name(first->second), " and ", input_name(path),
                       " are the same file, whose rows would count twice; give it once"));
    }
}

bool is_pipe(const std::string &path) {
    const auto facts = system::facts_of(path);
    return path == "-" || (facts && !facts->is_ordinary());
}

} // namespace evenly::cli
