#include "files/joined_table.hpp"

#include "failure.hpp"
#include "files/stack.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace evenly::cli {
namespace {

// For each of `wanted`, its place in `offered`.
Columns match_names(const Heading &wanted, const Heading &offered) {
    Columns places = pair_names(wanted.names, offered.names);
    const auto refuse = [](const Heading &lacks, const Heading &has, size_t column) {
        throw Failure(concat(lacks.file, " has no column ",
                             has.names[column].empty()
                                 ? concat("without a name, like column ", column, " of ")
                                 : concat(quote(has.names[column]), ", unlike "),
                             has.file, "; the files of one data set must have the same columns"));
    };
    const size_t lacking = std::find(places.begin(), places.end(), unmatched) - places.begin();
    if (lacking < wanted.width) refuse(offered, wanted, lacking);
    const Columns back = pair_names(offered.names, wanted.names);
    const size_t extra = std::find(back.begin(), back.end(), unmatched) - back.begin();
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
    JoinedTable(Names paths, TableOpener open) : paths_(std::move(paths)), open_(std::move(open)) {
        open_next();
        heading = part_->heading;
        heading.file = joint_name(paths_);
        header_ = part_->header_line();
    }

    Cells read_all(const ColumnChoice &selection) override {
        std::vector<Cells> blocks;
        do {
            Cells cells = part_->read_all(in_part(selection));
            part_rows_ = cells.rows;
            take_warnings();
            if (cells.rows > 0) blocks.push_back(std::move(cells));
        } while (open_next());
        return join_cells(std::move(blocks), heading.file);
    }

    // A batch stays within one file.
    int64_t load(int64_t limit) override {
        int64_t rows = 0;
        do {
            part_rows_ += rows = part_->load(limit);
            take_warnings();
        } while (rows == 0 && open_next());
        return rows;
    }

    Cells cells_of(const ColumnChoice &selection, int64_t first, int64_t count) override {
        Cells cells = part_->cells_of(in_part(selection), first, count);
        take_warnings();
        return cells;
    }

    Line header_line() const override { return header_; }

    Line row_line(int64_t row) const override {
        Line line = part_->row_line(row);
        line.cells = rearranged(std::move(line.cells), places_);
        line.change_delimiter(header_.delimiter);
        return line;
    }

    RowValues row_values(int64_t row) const override {
        RowValues values = part_->row_values(row);
        values.cells = rearranged(std::move(values.cells), places_);
        return values;
    }

  private:
    bool open_next() {
        if (part_ && part_rows_ == 0)
            warnings.push_back(concat(part_->heading.file, " has no rows"));
        if (opened_ == paths_.size()) return false;
        part_ = open_(paths_[opened_], model_.names);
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
    Heading model_; // of the first file with names, or else of the first
    Line header_;
    std::unique_ptr<TableReader> part_;
    Columns places_; // of this table's columns in `part_`
    int64_t part_rows_ = 0;
    size_t opened_ = 0;
};

} // namespace

std::unique_ptr<TableReader> join_tables(const Names &paths, TableOpener open) {
    if (paths.size() == 1) return open(paths[0], {});
    return std::make_unique<JoinedTable>(paths, std::move(open));
}

std::string joint_name(const Names &files) {
    if (files.size() == 1) return input_name(files[0]);
    return concat(input_name(files[0]), " + ",
                  files.size() == 2 ? input_name(files[1])
                                    : concat(files.size() - 1, " more files"));
}

} // namespace evenly::cli
