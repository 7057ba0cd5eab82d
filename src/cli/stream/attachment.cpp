#include "stream/attachment.hpp"

#include "failure.hpp"

#include <algorithm>
#include <cstring>

namespace evenly::cli {
namespace {

constexpr std::string_view magic = "EVENLYRW";
constexpr int64_t version = 1;

// One list of the fields serves both writing and reading.
template <class Archive, class Self> void fields(Archive &archive, Self &held) {
    const auto texts = [&](auto &names) {
        archive.list(names, [&](auto &name) { archive(name); });
    };
    const auto rows = [&](auto &all) {
        archive.list(all, [&](auto &row) {
            archive(row.number, row.probability, row.text, row.delimiter, row.end);
            texts(row.values.cells);
        });
    };
    auto &header = held.form.header;
    texts(held.form.names);
    texts(header.cells);
    archive(held.form.width, header.delimiter, header.end, header.start, held.last_row_checksum);
    rows(held.slots);
    rows(held.recent);
    for (auto &backlog : held.backlogs) {
        archive(backlog.offset);
        rows(backlog.rows);
    }
}

// Every number is 8 bytes, little-endian.
class Writer {
  public:
    std::string bytes{magic};

    template <class... Values> void operator()(const Values &...values) { (put(values), ...); }
    template <class List, class Each> void list(const List &items, Each each) {
        put(items.size());
        for (const auto &item : items) each(item);
    }

  private:
    template <class Whole> void put(Whole value) {
        const auto bits = static_cast<uint64_t>(value);
        for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(bits >> shift);
    }
    void put(double value) {
        uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        put(bits);
    }
    void put(char value) { put(static_cast<uint8_t>(value)); }
    void put(const std::string &text) {
        put(text.size());
        bytes += text;
    }
};

class Reader {
  public:
    Reader(std::string_view bytes, const std::string &file) : rest_(bytes), file_(file) {}

    template <class... Values> void operator()(Values &...values) { (get(values), ...); }
    template <class List, class Each> void list(List &items, Each each) {
        for (uint64_t left = word(); left > 0; --left) each(items.emplace_back());
    }
    bool ended() const { return rest_.empty(); }
    void require(bool holds) const {
        if (!holds) throw Failure(concat(file_, ": the rows that it holds are damaged"));
    }

  private:
    std::string_view take(uint64_t count) {
        require(count <= rest_.size());
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }
    uint64_t word() {
        uint64_t bits = 0;
        for (const char byte : take(8))
            bits = bits >> 8 | uint64_t{static_cast<uint8_t>(byte)} << 56;
        return bits;
    }
    template <class Whole> void get(Whole &value) { value = static_cast<Whole>(word()); }
    void get(double &value) {
        const uint64_t bits = word();
        std::memcpy(&value, &bits, sizeof value);
    }
    void get(std::string &text) { text = take(word()); }

    std::string_view rest_;
    const std::string &file_;
};

} // namespace

bool Attachment::holds_cells() const {
    const auto any = [](const auto &rows) {
        return std::any_of(rows.begin(), rows.end(),
                           [](const HeldRow &row) { return row.has_cells(); });
    };
    return any(slots) || any(recent) || any(backlogs[of_rows].rows);
}

HeldRow Attachment::in_slot(int64_t slot, int64_t number) const {
    const bool is_held = static_cast<size_t>(slot) < slots.size() && slots[slot].number == number;
    return is_held ? slots[slot] : HeldRow{number};
}

std::string Attachment::bytes() const {
    Writer writer;
    writer(version);
    fields(writer, *this);
    return std::move(writer.bytes);
}

std::optional<Attachment> Attachment::read(std::string_view bytes, const std::string &file) {
    Attachment held;
    if (bytes.empty()) return held;
    if (!starts_with(bytes, magic)) return {};
    Reader reader(bytes.substr(magic.size()), file);
    int64_t written_as = 0;
    reader(written_as);
    if (written_as > version)
        throw Failure(concat(file, " was saved by a later release of evenly; use that one"));
    fields(reader, held);
    const RowForm &form = held.form;
    reader.require(reader.ended() && form.width <= max_record_cells &&
                   (form.names.empty() || form.names.size() == form.width));
    return held;
}

} // namespace evenly::cli
