// Turns the cells of a text table into a column for the library, without deciding its kind.
#pragma once

#include "files/cells.hpp"
#include "files/numbers.hpp"
#include "files/plain_number.hpp"

#include <cmath>

namespace evenly::cli {

// A column is numbers if all its cells are numbers or gaps, and otherwise text. The caller holds
// the numbers, so that those of all columns can lie in one matrix.
class ColumnBuilder {
  public:
    // With `as_text`, numbers are held as text from the start.
    ColumnBuilder(NumberStyle style, bool as_text) : style_(style), as_text_(as_text) {}

    // Whether a cell with this value need not be added, unless numbers are held as text.
    static bool is_bare(std::string_view cell, char decimal, double value) {
        return !std::isnan(value) && !may_be_code(cell) && padded_decimals(cell, decimal) == 0;
    }
    // In rising order of `row`. Returns the cell's number, or NaN.
    double add(std::string_view cell, size_t row);
    // The same for a cell that is known to be this number.
    void add_number(std::string_view cell, double value, size_t row);

    // The first cell that is a number in another style than the file's, and its row. None where the
    // column is plainly one of words.
    std::optional<std::pair<std::string, int64_t>> misstyled(int64_t rows) const;
    // `numbers` has each row's number, or NaN.
    Column finish(const Column &numbers) &&;

  private:
    // How many digits follow the mark, if the last is a zero.
    static size_t padded_decimals(std::string_view cell, char mark) {
        if (cell.back() != '0') return 0;
        size_t before = cell.size() - 1;
        while (before > 0 && cell[before] >= '0' && cell[before] <= '9') --before;
        return cell[before] == mark ? cell.size() - 1 - before : 0;
    }
    void add_word(std::string_view cell, bool is_nan, size_t row);
    int32_t code_of(std::string_view word);
    void set_code(int32_t code, size_t row);
    bool words_are_gaps() const;
    std::string spelling(double value, size_t row) const;

    NumberStyle style_;
    bool as_text_;
    int64_t no_numbers_ = 0; // cells
    std::optional<std::pair<std::string, int64_t>> first_misstyled_;
    int64_t misstyled_ = 0;          // distinct ones
    std::vector<bool> is_no_number_; // for each of the words' spellings
    int64_t other_words_ = 0;        // distinct ones
    // These two may end after the last row that needs them.
    TextColumn words_;              // with the code -1 for a number
    std::vector<uint8_t> decimals_; // of a number that ends in a zero, as the code 1.10 does
};

} // namespace evenly::cli
