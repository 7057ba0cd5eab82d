// Slices and findings in the user's words.
#include "audit/job.hpp"
#include "table/table.hpp"

namespace evenly {
namespace {

constexpr int64_t longest_level = 200;
constexpr int64_t named_examples = 3;
constexpr int64_t few_losses = 12; // so few are seldom confirmed, even if one slice holds them all

// Takes its room from the front of the job's text, which slice_text_size makes long enough.
class Writer {
  public:
    explicit Writer(Span<char> &room) : room_(room), start_(room.data) {}

    Writer &operator<<(Text text) {
        if (text.size > room_.size) __builtin_trap();
        std::copy(text.begin(), text.end(), room_.begin());
        room_ = room_.slice(text.size, room_.size - text.size);
        return *this;
    }
    Writer &operator<<(const char *text) { return *this << text_of(text); }
    Writer &operator<<(int64_t number) { return *this << spell_number(number).data(); }

    const char *finish() {
        *this << Text("", 1);
        return start_;
    }

  private:
    Span<char> &room_;
    const char *start_;
};

// In quotes if it could be taken for the words around it.
void write_level(Writer &out, const char *level) {
    if (*level != '\0' && std::strpbrk(level, ",{}\"") == nullptr &&
        std::strstr(level, " and ") == nullptr) {
        out << level;
        return;
    }
    out << "\"";
    for (const char &c : text_of(level)) out << (c == '"' ? Text("\"\"", 2) : Text(&c, 1));
    out << "\"";
}

const char *copy_level(AuditJob &job, const Condition &condition, int32_t number) {
    const AuditRequest &request = job.request;
    const int64_t row = condition.level_rows[number];
    NumberText spelled{};
    Text text;
    if (request.attributes.is_label(condition.column)) {
        const int64_t label = request.attributes.labels[row];
        spelled = spell_number(label);
        text =
            text_of(request.class_names != nullptr ? request.class_names[label] : spelled.data());
    } else { // only a table has categories
        const MatrixView &rows = request.attributes.rows;
        const auto &table =
            static_cast<const SourceTable &>(*static_cast<const RowSource *>(rows.data));
        text = trimmed(table.columns[table.places[condition.column]]
                           .cell(rows.row_stride + row)
                           .spelling(rows.is_single(condition.column), spelled));
    }
    int64_t length = std::min(text.size, longest_level);
    while (length > 0 && length < text.size && (text[length] & 0xc0) == 0x80) --length;
    return (Writer(job.text) << text.first(length) << (length < text.size ? "..." : "")).finish();
}

// Midnight is left off a date, and the date off a time of day.
NumberText spell_end(const Condition &condition, bool is_time, double value) {
    if (!is_time) return spell_number(value);
    NumberText text = spell_time(value);
    char *clock = std::strchr(text.data(), 'T');
    if (clock == nullptr) return text;
    if (condition.is_clock)
        std::memmove(text.data(), clock + 1, std::strlen(clock));
    else if (std::strcmp(clock, "T00:00:00") == 0)
        *clock = '\0';
    return text;
}

void write_range(Writer &out, const Condition &condition, const char *name, bool is_time) {
    const auto end = [&](double value) { return spell_end(condition, is_time, value); };
    const auto below = [](bool includes) { return includes ? " <= " : " < "; };
    if (condition.low == condition.high) {
        out << name << " = " << end(condition.low).data();
    } else if (std::isinf(condition.high)) {
        out << name << (condition.includes_low ? " >= " : " > ") << end(condition.low).data();
    } else {
        if (!std::isinf(condition.low))
            out << end(condition.low).data() << below(condition.includes_low);
        out << name << below(condition.includes_high) << end(condition.high).data();
    }
}

void write_levels(Writer &out, const evenly_condition &told) {
    const bool includes = told.test == EVENLY_TEST_IN, several = told.level_count > 1;
    out << told.name;
    out << (several ? (includes ? " in {" : " not in {") : (includes ? " = " : " != "));
    for (int32_t k = 0; k < told.level_count; ++k) {
        out << (k > 0 ? ", " : "");
        write_level(out, told.levels[k]);
    }
    out << (several ? "}" : "");
}

const char *copy_name(AuditJob &job, int64_t column) {
    Writer out(job.text);
    const char *name = job.request.name(column);
    return (name != nullptr ? out << name : out << "column_" << column).finish();
}

void word_condition(AuditJob &job, Slice &slice, int32_t number) {
    const Attributes &attributes = job.request.attributes;
    const Condition &condition = slice.conditions[number];
    evenly_condition &told = slice.told_conditions[number];
    told.test = condition.test;
    told.name = condition.test == EVENLY_TEST_CLUSTER ? nullptr : copy_name(job, condition.column);
    told.column = condition.column < attributes.rows.columns ? condition.column : -1;
    told.level_count = condition.level_count;
    for (int32_t k = 0; k < condition.level_count; ++k)
        slice.level_texts[number][k] = copy_level(job, condition, k);
    told.levels = slice.level_texts[number].data();
    told.keys = condition.keys.data();
    told.low = condition.low;
    told.high = condition.high;
    told.includes_low = condition.includes_low;
    told.includes_high = condition.includes_high;

    Writer out(job.text);
    if (condition.test == EVENLY_TEST_CLUSTER) {
        out << "like rows ";
        for (int64_t k = 0; k < std::min(named_examples, slice.told.example_count); ++k)
            out << (k > 0 ? ", " : "") << slice.examples[k];
    } else if (condition.test == EVENLY_TEST_RANGE) {
        write_range(out, condition, told.name,
                    attributes.kind(condition.column) == EVENLY_KIND_TIME);
    } else if (condition.level_count > 0) {
        write_levels(out, told);
    } else {
        out << told.name << (told.test == EVENLY_TEST_MISSING ? " is missing" : " is not missing");
    }
    told.text = out.finish();
}

void word_loss_column(const AuditRequest &request, Writer &out) {
    constexpr int64_t longest_name = 40; // that the message has room for
    int64_t column = 0;
    while (column < request.attributes.rows.columns && !request.holds_losses(column)) ++column;
    if (column == request.attributes.rows.columns) return;
    const char *name = request.name(column);
    if (name != nullptr && text_of(name).size <= longest_name)
        out << " The column '" << name << "'";
    else
        out << " One column";
    out << " equals the losses, and was left out.";
}

} // namespace

const char *AuditRequest::name(int64_t column) const {
    if (attributes.is_label(column)) return label_name != nullptr ? label_name : "class";
    if (names != nullptr) return names[column];
    const Span<const char> all = attributes.rows.schema.names;
    const char *name = all.data;
    for (; !all.empty() && column > 0; --column) name += std::strlen(name) + 1;
    return all.empty() ? nullptr : name;
}

// A name and its levels stand three times: alone, in the condition, and in the slice.
int64_t slice_text_size(const AuditRequest &request) {
    constexpr int64_t other_words = 128, quoted_level = 2 * longest_level + 8;
    int64_t longest_name = request.label_name != nullptr ? text_of(request.label_name).size : 0;
    for (int64_t j = 0; request.names != nullptr && j < request.attributes.rows.columns; ++j)
        longest_name = std::max(longest_name, text_of(request.names[j]).size);
    int64_t length = 0;
    for (const char c : request.attributes.rows.schema.names)
        longest_name = std::max(longest_name, length = c == '\0' ? 0 : length + 1);
    return 3 * EVENLY_MAX_CONDITIONS *
           (longest_name + other_words + most_listed_levels * quoted_level);
}

void word_slice(AuditJob &job, Slice &slice) {
    for (int32_t number = 0; number < slice.told.conditions; ++number)
        word_condition(job, slice, number);
    Writer out(job.text);
    for (int32_t number = 0; number < slice.told.conditions; ++number)
        out << (number > 0 ? " and " : "") << slice.told_conditions[number].text;
    slice.told.text = out.finish();
}

void word_finding(AuditJob &job) {
    evenly_audit_summary &summary = job.summary;
    const Span<const double> losses = job.losses.values;
    const int64_t lossy = losses.size - std::count(losses.begin(), losses.end(), job.losses.lowest);
    Span<char> room(summary.message, sizeof summary.message);
    Writer out(room);
    if (summary.slices > 0) {
        summary.finding = EVENLY_FOUND_SLICES;
        out << "The model does worse in " << int64_t{summary.slices}
            << (summary.slices == 1 ? " slice" : " slices") << ", found on " << job.searched.size
            << " rows and confirmed on the other " << summary.confirming_rows << ".";
    } else if (lossy == 0) {
        summary.finding = EVENLY_FOUND_EQUAL_LOSSES;
        out << "Every row has the same loss, so no slice can do worse than another.";
    } else if (lossy < few_losses) {
        summary.finding = EVENLY_FOUND_FEW_LOSSES;
        out << "Only " << lossy << (lossy == 1 ? " row has" : " rows have")
            << " more than the lowest loss, which is too few to confirm a slice. Give more rows, "
               "or a finer loss, such as the log loss.";
    } else {
        summary.finding = EVENLY_FOUND_NOTHING;
        out << "No slice stands out: none that was found on " << job.searched.size
            << " rows was confirmed on the other " << summary.confirming_rows << ". ";
        const double *highest = std::max_element(losses.begin(), losses.end());
        const double total =
            (job.losses.mean - job.losses.lowest) * static_cast<double>(losses.size);
        if (*highest - job.losses.lowest > total / 2)
            out << "The loss of row " << int64_t{highest - losses.begin()}
                << " outweighs all others; clip it.";
        else
            out << "A small or slight one may need more rows to show.";
    }
    word_loss_column(job.request, out);
    out.finish();
}

} // namespace evenly
