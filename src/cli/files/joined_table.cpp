#include "files/joined_table.hpp"

#include "failure.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace evenly::cli {
namespace {

constexpr size_t unmatched = SIZE_MAX;

// For each of `wanted`, its place in `offered`: by exact name, or else in any letter case. Columns
// that share a name pair off in order.
Columns match_names(const Heading &wanted, const Heading &offered) {
    Columns places(wanted.width, unmatched);
    std::vector<bool> taken(offered.width);
    for (const bool exactly : {true, false}) {
        const auto key = [exactly](const std::string &name) {
            return exactly ? name : lowercase(name);
        };
        std::multimap<std::string, size_t> left;
        for (size_t i = 0; i < offered.width; ++i)
            if (!taken[i]) left.emplace(key(offered.names[i]), i);
        for (size_t i = 0; i < wanted.width; ++i) {
            const auto found = left.lower_bound(key(wanted.names[i]));
            if (places[i] != unmatched || found == left.end() ||
                found->first != key(wanted.names[i]))
                continue;
            places[i] = found->second;
            taken[found->second] = true;
            left.erase(found);
        }
    }
    const auto refuse = [](const Heading &lacks, const Heading &has, size_t column) {
        throw Failure(concat(lacks.file, " has no column ",
                             has.names[column].empty()
                                 ? concat("without a name, like column ", column, " of ")
                                 : concat(quote(has.names[column]), ", unlike "),
                             has.file, "; the files of one data set must have the same columns"));
    };
    const size_t lacking = std::find(places.begin(), places.end(), unmatched) - places.begin();
    if (lacking < wanted.width) refuse(offered, wanted, lacking);
    const size_t extra = std::find(taken.begin(), taken.end(), false) - taken.begin();
    if (extra < offered.width) refuse(wanted, offered, extra);
    return places;
}

Columns match_places(const Heading &wanted, const Heading &offered, Names &warnings) {
    if (offered.width != wanted.width)
        throw Failure(concat(offered.file, " has ", counted(offered.width, "column"), " but ",
                             wanted.file, " has ", wanted.width,
                             "; the files of one data set must have the same columns"));
    if (wanted.names.empty() != offered.names.empty()) {
        const Heading &bare = wanted.names.empty() ? wanted : offered;
        const Heading &named = wanted.names.empty() ? offered : wanted;
        warnings.push_back(concat(bare.file,
                                  " has no column names, so its columns are taken in order as ",
                                  quote_some(named.names)));
    }
    Columns places(wanted.width);
    std::iota(places.begin(), places.end(), 0);
    return places;
}

// Frees each block once it is copied.
template <class T> Matrix stack_as(std::vector<Matrix> &blocks, int64_t rows, int64_t width) {
    std::vector<T> values;
    values.reserve(rows * width);
    for (Matrix &block : blocks) {
        for (int64_t row = 0; row < block.rows; ++row)
            for (int64_t column = 0; column < width; ++column)
                values.push_back(static_cast<T>(block.at(row, column)));
        block = {};
    }
    return Matrix::own(std::move(values), rows, width);
}

Matrix stack(std::vector<Matrix> blocks, int64_t rows, int64_t width) {
    if (blocks.size() == 1) return blocks[0];
    const auto is_float = [](const Matrix &block) { return block.type == EVENLY_FLOAT32; };
    return std::all_of(blocks.begin(), blocks.end(), is_float)
               ? stack_as<float>(blocks, rows, width)
               : stack_as<double>(blocks, rows, width);
}

class JoinedTable final : public Table {
  public:
    JoinedTable(Names paths, TableOpener open, bool live)
        : paths_(std::move(paths)), open_(std::move(open)), live_(live) {
        open_next();
        heading = part_->heading;
        heading.file = joint_name(paths_);
        header_ = part_->header_line();
    }

    // A live read stays within one file, which can then give the lines of all its rows.
    Cells read_some(const ColumnChoice &selection, int64_t limit) override {
        std::vector<Matrix> blocks;
        TextColumn text;
        text.file = heading.file;
        int64_t rows = 0;
        while (rows < limit && !(live_ && rows > 0) && (!part_ended_ || open_next())) {
            const Cells cells = part_->read_some(in_part(selection), limit - rows);
            const int64_t count = cells.numbers.rows;
            part_ended_ = live_ ? count == 0 : count < limit - rows;
            take_warnings();
            rows += count;
            rows_read_ += count;
            if (count > 0) blocks.push_back(cells.numbers);
            text.append(cells.text);
            if (rows_read_ == starts.back().row)
                warnings.push_back(concat(part_->heading.file, " has no rows"));
        }
        return {stack(std::move(blocks), rows, selection.numbers.size()), std::move(text)};
    }

    Line header_line() const override { return header_; }

    Line row_line(int64_t row) const override {
        Line line = part_->row_line(row);
        if (!std::is_sorted(places_.begin(), places_.end())) {
            Names cells;
            line.cells.resize(heading.width);
            for (const size_t place : places_) cells.push_back(std::move(line.cells[place]));
            line.cells = std::move(cells);
        }
        line.change_delimiter(header_.delimiter);
        return line;
    }

  private:
    bool open_next() {
        if (starts.size() == paths_.size()) return false;
        part_ = open_(paths_[starts.size()], model_.names);
        part_ended_ = false;
        take_warnings();
        const Heading &own = part_->heading;
        if (starts.empty()) model_ = own;
        const bool by_name = !model_.names.empty() && !own.names.empty();
        places_ = by_name ? match_names(model_, own) : match_places(model_, own, warnings);
        if (model_.names.empty() && !own.names.empty()) model_ = own;
        starts.push_back({own.file, rows_read_});
        return true;
    }

    ColumnChoice in_part(ColumnChoice selection) const {
        for (size_t &column : selection.numbers) column = places_[column];
        if (selection.text) selection.text = places_[*selection.text];
        return selection;
    }

    void take_warnings() {
        warnings.insert(warnings.end(), part_->warnings.begin(), part_->warnings.end());
        part_->warnings.clear();
    }

    Names paths_;
    TableOpener open_;
    bool live_;
    Heading model_; // of the first file with names, or else of the first
    Line header_;
    std::unique_ptr<Table> part_;
    Columns places_; // of this table's columns in `part_`
    bool part_ended_ = false;
    int64_t rows_read_ = 0;
};

} // namespace

std::unique_ptr<Table> join_tables(const Names &paths, TableOpener open, bool live) {
    if (paths.size() == 1) return open(paths[0], {});
    return std::make_unique<JoinedTable>(paths, std::move(open), live);
}

std::string joint_name(const Names &files) {
    if (files.size() == 1) return input_name(files[0]);
    return concat(input_name(files[0]), " + ",
                  files.size() == 2 ? input_name(files[1])
                                    : concat(files.size() - 1, " more files"));
}

} // namespace evenly::cli
