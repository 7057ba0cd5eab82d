#include "base/sections.hpp"

#include <algorithm>

namespace evenly {
namespace {

constexpr int64_t tag_size = 4;

} // namespace

SectionWriter::SectionWriter(Span<uint8_t> file) : file_(file) {
    fields_.out = Writer(file.slice(file_header_size, file.size - file_header_size));
}

void SectionWriter::begin(const Section &section, int64_t size) {
    fields_.out.array(Span<const char>(section.tag, tag_size));
    fields_(uint32_t{section.use}, size);
}

int64_t SectionWriter::file_size() const {
    return std::min(fields_.out.size(), INT64_MAX - file_header_size) + file_header_size;
}

SectionReader::SectionReader(const FileKind &kind, Bytes file)
    : name_(kind.name), version_(file_version(file)),
      body_(file.slice(file_header_size, file.size - file_header_size)) {
    unsectioned_.in = Reader(body_);
}

// Calls `visit(number, tag, use, content)`. False if the sections do not add up to the body.
template <class Visit> bool SectionReader::for_each(const Visit &visit) const {
    Reader in(body_);
    for (int64_t number = 0; !in.finished(); ++number) {
        const Span<const char> tag = in.array<char>(tag_size);
        const auto use = in.value<uint32_t>();
        const Bytes content = in.array<uint8_t>(in.value<int64_t>());
        in.pad();
        if (!in.ok() || number == most_sections) return false;
        visit(number, tag.data, use, content);
    }
    return true;
}

bool SectionReader::find(const Section &section, bool required, Reader &content) {
    int64_t found = 0;
    const bool whole = for_each([&](int64_t number, const char *tag, uint32_t, Bytes bytes) {
        if (std::memcmp(tag, section.tag, tag_size) != 0) return;
        content = Reader(bytes);
        read_ |= uint64_t{1} << number;
        ++found;
    });
    ok_ = ok_ && whole && (found == 1 || (found == 0 && !required));
    return found == 1;
}

Status SectionReader::finish(Error *error) const {
    const char *unknown = nullptr;
    const auto note = [&](int64_t number, const char *tag, uint32_t use, Bytes) {
        if ((use & needed) != 0 && (read_ >> number & 1) == 0) unknown = tag;
    };
    const bool whole = version_ == 1 ? unsectioned_.in.finished() : for_each(note);
    if (whole && unknown != nullptr)
        return fail(error, EVENLY_NEWER_VERSION,
                    "the %s needs its section \"%.4s\", which this library does not know; upgrade "
                    "evenly",
                    name_, unknown);
    if (whole && ok_) return EVENLY_OK;
    return fail(error, EVENLY_BAD_FILE, "the %s is damaged: its parts do not add up to its size",
                name_);
}

} // namespace evenly
