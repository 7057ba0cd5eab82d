// The user's rows and labels, ready for the library.
#pragma once

#include "data/columns.hpp"
#include "data/labels.hpp"
#include "data/lists.hpp"
#include "job.hpp"

namespace evenly::cli {

extern const Flag data_flag; // DATA, required
FlagGroup data_flags();      // labels, and the columns with their kinds
bool has_labels(const Arguments &arguments);

// What a later file is matched against.
struct Schema {
    ColumnSet columns;
    Classes classes;
};

// One feature of one row.
struct Feature {
    double value;                    // NaN for a gap
    std::optional<std::string> text; // of a category or a time

    std::string exactly() const;      // a gap is empty
    std::string for_a_person() const; // a number is rounded
};

struct Dataset {
    std::string file;
    TextFormat format; // with which it was read
    ColumnPlan plan;
    Heading heading;
    RowOrigins origins;
    std::shared_ptr<const Table> table; // null if no features were read
    Matrix rows;        // its features without their names, so that no call matches them anew
    Names column_names; // empty if the file has none
    Classes classes;
    std::vector<int32_t> labels; // empty without
    std::vector<double> targets; // in place of labels, for regression

    RowCount count() const { return {rows.rows, file}; }
    Schema schema() const;
    // Makes the table of these cells, by the plan.
    void take(const Cells &cells);
    Feature feature(int64_t row, size_t column) const;
    Labels labelled() const {
        return labels.empty() ? Labels() : Labels::from_class_numbers(labels, classes.names);
    }
    // A column without a name goes by its number in the file.
    std::string column_name(size_t column) const;
    std::string class_name(int64_t row) const {
        return labels.empty() ? "" : classes.name(labels[row]);
    }

    // Runs library calls on these rows, and says where a failure lies in the user's terms. The
    // calls see the rows from `first_row` on.
    template <class Work> auto blame(Work work, int64_t first_row = 0) const {
        try {
            return work();
        } catch (const Error &failure) {
            throw explain(failure, first_row);
        }
    }
    Error explain(const Error &local, int64_t first_row = 0) const;

  private:
    std::vector<int32_t> places_; // of the features in the table
};

// Which flags name a data set, and how to take its labels.
struct DataFlags {
    std::string rows = "DATA";
    std::string labels = "--labels"; // if it is not given, --label-column applies
    bool labelled = true;            // false to read no labels at all
    bool regression = false;
    bool class_may_be_feature = false; // so a column that looks like labels gets no warning
};

// A table whose columns are chosen and whose rows are still to be read.
struct DataSource {
    std::unique_ptr<TableReader> reader;
    Dataset data;           // without rows
    bool unvouched = false; // neither --columns nor a schema vouches for the features
};

// Whether any file of DATA gives its bytes only once.
bool is_piped(const Arguments &arguments);

// The files that the flag names, as one table.
std::unique_ptr<TableReader> open_reader(Job &job, const std::string &flag,
                                         const TextFormat &format, bool live);
// `known` is null for the data that a model is fitted to.
DataSource open_data(Job &job, const Schema *known, const DataFlags &flags = {}, bool live = false);
Dataset load_data(Job &job, const Schema *known = nullptr, const DataFlags &flags = {});
// Sets the data's classes and labels.
void attach_labels(Job &job, const TextColumn &labels, const Schema *known, Dataset &data);

// Adds the counts of rows and columns, the features with their kinds, and what was left out.
void summarise_data(Summary &summary, const Dataset &data);
// Names the columns that were left out or look wrong.
void tell_of_columns(Summary &summary, const Dataset &data, bool unvouched);
// The last two alone. Gaps and levels are counted only `with_counts`.
void summarise_columns(Summary &summary, const Dataset &data, bool with_counts);

} // namespace evenly::cli
