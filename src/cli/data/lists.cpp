#include "data/lists.hpp"

#include "data/features.hpp"

#include <algorithm>
#include <unistd.h>

namespace evenly::cli {
namespace {

constexpr int64_t max_header_line = 10000;
constexpr int64_t max_title_lines = 10;

const Choices delimiters = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}};
const Choices decimal_marks = {{"point", '.'}, {"comma", ','}, {".", '.'}, {",", ','}};

struct List {
    std::unique_ptr<TableReader> table;
    size_t column = 0;
};

List open_list(Job &job, const std::string &flag) {
    const Arguments &arguments = job.arguments;
    const ListPlace place = locate_list(arguments.text(flag));
    TextFormat format = text_format(arguments, "--list-header");
    format.threads = job.threads();
    if (place.column) format.expected_names = {*place.column};
    List list = {open_table(job.inputs.open(place.file), format)};
    const Heading &heading = list.table->heading;
    if (place.column) {
        list.column = find_column(heading, *place.column, flag);
        return list;
    }
    const Columns usable = usual_columns(heading);
    list.column = usable[0];
    if (usable.size() == 1) return list;
    throw Failure(
        concat(heading.file, " has ", heading.width, " columns, but ", flag,
               " takes one value a row; choose a column, as in ", flag, " ", place.file, ":",
               heading.title(heading.width - 1),
               heading.width == 2 && heading.names.empty() && heading.format == Format::text
                   ? ", or give --decimal comma if each row is one number"
                   : ""));
}

void check_count(const Heading &heading, int64_t rows, const std::optional<RowCount> &expected) {
    if (!expected || rows == expected->rows) return;
    const bool has_header = !heading.names.empty();
    const char *hint =
        heading.format != Format::text || rows != expected->rows + (has_header ? -1 : 1) ? ""
        : has_header ? ". If its first line is a value, give --list-header none"
                     : ". If its first line is a header, give --list-header 1";
    throw Failure(concat(heading.file, " has ", counted(rows, "row"), " but ", expected->file,
                         " has ", expected->rows, "; give one value for each row", hint));
}

// A header and titles above text labels show only in that they never recur and are lines too many.
void settle_header(TextColumn &labels, const std::optional<RowCount> &expected, Summary &summary) {
    const auto rows = static_cast<int64_t>(labels.codes.size());
    const int64_t extra = expected ? rows - expected->rows : 0;
    if (extra < 0 || extra > max_title_lines) return;
    const auto is_on_top = [extra](int32_t code) { return code < std::max<int64_t>(extra, 1); };
    if (std::count_if(labels.codes.begin(), labels.codes.end(), is_on_top) >
        std::max<int64_t>(extra, 1))
        return;
    if (extra == 0)
        throw Failure(
            concat(labels.where(0), ": ", quote(labels.spellings[0]), " may be a header",
                   expected ? ", and then a label is missing" : "",
                   "; give --list-header 1 if so, or --list-header none if it is a label"));
    if (extra > 1)
        summary.warn(
            concat(labels.file, ": skipped ", counted(extra, "line"), " above the labels: ",
                   quote_some({labels.spellings.begin(), labels.spellings.begin() + extra})));
    const auto drop_top = [extra](auto &list) { list.erase(list.begin(), list.begin() + extra); };
    drop_top(labels.spellings);
    drop_top(labels.first_places);
    drop_top(labels.codes);
    for (int32_t &code : labels.codes) code -= extra;
}

} // namespace

FlagGroup text_flags() {
    return {"Text files (needed only if an error asks for one)",
            {{"--delimiter", "CHARACTER",
              concat("The character between cells, or one of ", choice_list(delimiters))},
             {"--decimal", "point|comma", "The decimal mark; thousands may then be grouped"},
             {"--header", "LINE|none", "The line, from 1, that names the columns of the data"},
             {"--list-header", "LINE|none", "The same for files of labels, losses, weights..."}}};
}

TextFormat text_format(const Arguments &arguments, const std::string &header_flag) {
    TextFormat format;
    format.header_flag = header_flag;
    if (arguments.has("--delimiter")) {
        const std::string &text = arguments.text("--delimiter");
        if (text == "\\t")
            format.delimiter = '\t';
        else if (text.size() == 1 && text.find_first_of("\"\r\n") != 0)
            format.delimiter = text[0];
        else
            format.delimiter = arguments.choice("--delimiter", delimiters);
    }
    format.decimal = arguments.choice("--decimal", decimal_marks);
    if (arguments.has(header_flag))
        format.header_line = arguments.text(header_flag) == "none"
                                 ? 0
                                 : arguments.integer(header_flag, 1, max_header_line);
    return format;
}

ListPlace locate_list(const std::string &text) {
    const auto exists = [](const std::string &path) { return access(path.c_str(), F_OK) == 0; };
    if (exists(text)) return {text, {}};
    for (size_t colon = text.find(':'); colon != std::string::npos;
         colon = text.find(':', colon + 1)) {
        const std::string file = text.substr(0, colon);
        if (file == "-" || exists(file)) return {file, text.substr(colon + 1)};
    }
    return {text, {}};
}

TextColumn read_label_list(Job &job, const std::string &flag,
                           const std::optional<RowCount> &expected) {
    const List list = open_list(job, flag);
    const Heading &heading = list.table->heading;
    TextColumn labels = list.table->read({{}, list.column}).text;
    job.summary.warn(list.table->warnings);
    if (heading.format == Format::text && heading.names.empty() &&
        !job.arguments.has("--list-header") && !heading.text_samples[list.column].empty())
        settle_header(labels, expected, job.summary);
    check_count(heading, labels.codes.size(), expected);
    return labels;
}

std::vector<double> read_number_list(Job &job, const std::string &flag,
                                     const std::optional<RowCount> &expected) {
    const List list = open_list(job, flag);
    std::vector<double> values = read_numbers(*list.table, list.column);
    job.summary.warn(list.table->warnings);
    check_count(list.table->heading, values.size(), expected);
    return values;
}

} // namespace evenly::cli
