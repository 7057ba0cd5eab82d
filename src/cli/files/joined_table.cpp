#include "files/joined_table.hpp"

#include "blame.hpp"
#include "files/stack.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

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

class JoinedTable final : public TableReader {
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
        std::vector<Cells> blocks;
        Cells all;
        all.text.file = heading.file;
        while (all.rows < limit && !(live_ && all.rows > 0) && (!part_ended_ || open_next())) {
            Cells cells = part_->read_some(in_part(selection), limit - all.rows);
            part_ended_ = live_ ? cells.rows == 0 : cells.rows < limit - all.rows;
            take_warnings();
            part_rows_ += cells.rows;
            if (part_rows_ == 0) warnings.push_back(concat(part_->heading.file, " has no rows"));
            if (cells.rows == 0) continue;
            all.text.append(cells.text);
            all.origins.append(cells.origins, all.rows);
            all.rows += cells.rows;
            cells.text = {};
            blocks.push_back(std::move(cells));
        }
        all.columns = about(heading.file, [&] { return stack(std::move(blocks)); });
        return all;
    }

    Line header_line() const override { return header_; }

    Line row_line(int64_t row) const override {
        Line line = part_->row_line(row);
        rearrange(line.cells);
        line.change_delimiter(header_.delimiter);
        return line;
    }

    RowValues row_values(int64_t row) const override {
        RowValues values = part_->row_values(row);
        rearrange(values.cells);
        return values;
    }

  private:
    void rearrange(Names &cells) const {
        if (std::is_sorted(places_.begin(), places_.end())) return;
        Names own = std::exchange(cells, {});
        own.resize(heading.width);
        for (const size_t place : places_) cells.push_back(std::move(own[place]));
    }

    bool open_next() {
        if (opened_ == paths_.size()) return false;
        part_ = open_(paths_[opened_], model_.names);
        part_ended_ = false;
        take_warnings();
        const Heading &own = part_->heading;
        if (opened_++ == 0) model_ = own;
        const bool by_name = !model_.names.empty() && !own.names.empty();
        places_ = by_name ? match_names(model_, own) : match_places(model_, own, warnings);
        if (model_.names.empty() && !own.names.empty()) model_ = own;
        part_rows_ = 0;
        return true;
    }

    ColumnChoice in_part(ColumnChoice selection) const {
        for (ChosenColumn &column : selection.columns) column.place = places_[column.place];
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
    std::unique_ptr<TableReader> part_;
    Columns places_; // of this table's columns in `part_`
    bool part_ended_ = false;
    int64_t part_rows_ = 0;
    size_t opened_ = 0;
};

} // namespace

std::unique_ptr<TableReader> join_tables(const Names &paths, TableOpener open, bool live) {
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
