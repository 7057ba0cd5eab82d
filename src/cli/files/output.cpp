#include "files/output.hpp"

#include "failure.hpp"
#include "system/files.hpp"
#include "system/process.hpp"
#include "text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <unistd.h>
#include <utility>

namespace evenly::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t buffer_bytes = 1 << 16;
std::array<std::atomic<const char *>, 16> drafts{}; // more than any command has outputs

// Also follows a link to a file that does not exist yet.
fs::path follow_links(const std::string &path) {
    std::error_code ignored; // opening the file reports the cause
    fs::path target = fs::absolute(fs::u8path(path), ignored);
    for (int hops = 0; hops < 40 && fs::is_symlink(target, ignored); ++hops)
        target = target.parent_path() / fs::read_symlink(target, ignored);
    const fs::path tidy = fs::weakly_canonical(target, ignored);
    return tidy.empty() ? target : tidy;
}

} // namespace

Output::Output(std::string path) : path_(std::move(path)) {
    if (is_standard_output()) return;
    if (const auto existing = system::facts_of(path_)) {
        errno = EISDIR;
        if (existing->kind == system::FileFacts::Kind::folder) cannot_write(path_);
        if (existing->is_ordinary() && access(path_.c_str(), W_OK) != 0) cannot_write(path_);
        if (!existing->is_ordinary()) return;
    } else if (errno != ENOENT) {
        cannot_write(path_);
    }
    target_ = followed(path_);
    open();
    discard();
}

Output::~Output() { discard(); }

void Output::open() {
    if (has_gzip_name(path_)) packer_.emplace();
    if (is_stream()) {
        descriptor_ = is_standard_output() ? dup(STDOUT_FILENO)
                                           : system::open_file(path_, system::Access::write);
        if (descriptor_ < 0) cannot_write(path_);
        return;
    }
    draft_ = (fs::u8path(target_).parent_path() / ".evenly-XXXXXX").string();
    descriptor_ = system::create_draft(draft_, target_);
    if (descriptor_ < 0) cannot_write(path_);
    listing_ = &*std::find(drafts.begin(), drafts.end() - 1, nullptr);
    *listing_ = draft_.c_str();
}

void Output::discard() {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = -1;
    if (listing_ == nullptr) return;
    unlink(draft_.c_str());
    *listing_ = nullptr;
    listing_ = nullptr;
}

void Output::send(std::string_view bytes, bool is_last) {
    if (descriptor_ < 0) open();
    const std::string packed = packer_ ? packer_->pack(bytes, is_last) : "";
    write_all(descriptor_, packer_ ? packed : bytes, path_);
}

void Output::write(std::string_view bytes) {
    if (descriptor_ < 0) open();
    if (pending_.size() + bytes.size() > buffer_bytes) flush();
    if (bytes.size() > buffer_bytes)
        send(bytes);
    else
        pending_ += bytes;
}

void Output::flush() {
    if (!pending_.empty()) send(pending_);
    pending_.clear();
}

void Output::rewrite_start(std::string_view bytes) {
    flush();
    lseek(descriptor_, 0, SEEK_SET);
    send(bytes);
    lseek(descriptor_, 0, SEEK_END);
}

void Output::finish() {
    flush();
    if (descriptor_ < 0) return;
    send({}, true);
    if (!is_stream() && !system::sync_file(descriptor_)) cannot_write(path_);
    if (close(std::exchange(descriptor_, -1)) != 0) cannot_write(path_);
}

void Output::commit() {
    finish();
    if (listing_ == nullptr) return;
    std::error_code failure;
    fs::rename(fs::u8path(draft_), fs::u8path(target_), failure);
    errno = failure.default_error_condition().value();
    if (failure) cannot_write(path_);
    *std::exchange(listing_, nullptr) = nullptr;
    system::sync_folder(fs::u8path(target_).parent_path().string());
}

void Output::divert(const std::string &name) {
    path_ = target_ = fs::u8path(target_).replace_filename(fs::u8path(name)).string();
}

void cannot_write(const std::string &path) {
    throw WriteFailure(concat("cannot write ", path == "-" ? "to standard output" : path, ": ",
                              std::strerror(errno)));
}

void write_all(int descriptor, std::string_view bytes, const std::string &path) {
    constexpr size_t most_bytes = 1 << 30; // Windows counts them in an int
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), std::min(bytes.size(), most_bytes));
        if (count < 0 && errno != EINTR) cannot_write(path);
        if (count > 0) bytes.remove_prefix(count);
    }
}

void remove_drafts() {
    for (const auto &draft : drafts)
        if (const char *path = draft.load()) unlink(path);
}

void remove_drafts_on_signals() {
    system::on_stop_signals([](int signal) {
        remove_drafts();
        system::end_by_signal(signal);
    });
}

std::string followed(const std::string &path) { return follow_links(path).string(); }

bool same_file(const std::string &first, const std::string &second) {
    const auto one = system::facts_of(first), other = system::facts_of(second);
    if (!one) return follow_links(first) == follow_links(second);
    return one->is_ordinary() && other && one->identity == other->identity;
}

} // namespace evenly::cli
