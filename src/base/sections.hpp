// The body of a saved file: tagged sections, each needed or skippable. docs/formats.md has the
// layout.
//
// A format is one function that lists its sections, and runs on a SectionWriter or a SectionReader:
//
//     file.section({"ABCD", needed}, present, [&](auto &fields) { fields(a, b, c); });
//
// A released section never changes. What a later release adds goes in a section of its own.
#pragma once

#include <array>

#include "base/bytes.hpp"

namespace evenly {

// What a reader that does not know a section does: refuse the file, or pass over the section.
enum SectionUse : uint32_t { skippable = 0, needed = 1 };

struct Section {
    const char *tag; // 4 characters
    SectionUse use;
};

// A Span<const T> is saved with its count, and read as a view of the file. A Span<T> has a size
// that the reader knows already, and is read by copying.
struct FieldWriter {
    Writer out;

    template <class... Fields> void operator()(const Fields &...fields) { (put(fields), ...); }

  private:
    template <class T> void put(T value) { out.value(value); }
    template <class T> void put(Span<T> values) {
        if constexpr (std::is_const_v<T>) out.value(values.size);
        out.array(values);
    }
    template <class T, size_t count> void put(const std::array<T, count> &values) {
        out.array(Span<const T>(values.data(), count));
    }
};

// What it reads is not to be trusted until it has been checked.
struct FieldReader {
    Reader in{Bytes()};

    template <class... Fields> void operator()(Fields &&...fields) { (get(fields), ...); }

  private:
    template <class T> void get(T &value) { value = in.value<T>(); }
    template <class T> void get(Span<T> &values) { in.copy_to(values); }
    template <class T, size_t count> void get(std::array<T, count> &values) {
        in.copy_to(Span<T>(values.data(), count));
    }
    template <class T> void get(Span<const T> &view) { view = in.array<T>(in.value<int64_t>()); }
};

class SectionWriter {
  public:
    SectionWriter() = default;                  // counts
    explicit SectionWriter(Span<uint8_t> file); // as many bytes as counting gave, or more

    template <class List> void section(const Section &section, bool present, const List &list) {
        if (!present) return;
        FieldWriter counter;
        list(counter);
        begin(section, counter.out.size());
        list(fields_);
        fields_.out.pad();
    }

    int64_t file_size() const; // INT64_MAX after an overflow
    // The part of the file that is used, which is still to be sealed.
    Span<uint8_t> written() const { return file_.first(file_size()); }

  private:
    void begin(const Section &section, int64_t size);

    Span<uint8_t> file_;
    FieldWriter fields_;
};

// Format 1 had no sections. Its fields come one after another, so there each section that is
// `present` is read from where the last one ended.
class SectionReader {
  public:
    SectionReader() = default;
    // For a file whose header and checksum are known to be right.
    SectionReader(const FileKind &kind, Bytes file);

    uint32_t version() const { return version_; }

    // A section that the file lacks leaves its fields as they are, and is damage if `present`.
    template <class List> void section(const Section &section, bool present, const List &list) {
        if (version_ == 1) {
            if (present) list(unsectioned_);
            ok_ = unsectioned_.in.ok();
            return;
        }
        FieldReader fields;
        if (find(section, present, fields.in)) {
            list(fields);
            ok_ = ok_ && fields.in.finished();
        }
    }

    bool ok() const { return ok_; }
    // After the last section. Fails if one had the wrong size, or one that is needed was not read.
    [[nodiscard]] Status finish(Error *error) const;

  private:
    static constexpr int64_t most_sections = 64;

    template <class Visit> bool for_each(const Visit &visit) const;
    bool find(const Section &section, bool required, Reader &content);

    const char *name_ = nullptr;
    uint32_t version_ = 0;
    Bytes body_;
    FieldReader unsectioned_;
    uint64_t read_ = 0; // a bit for each section, in the file's order
    bool ok_ = true;
};

} // namespace evenly
