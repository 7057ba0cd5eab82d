// Turns the cells of a text table into a column for the library, without deciding its kind.
#pragma once

#include "files/cells.hpp"
#include "files/numbers.hpp"
#include "files/plain_number.hpp"

#include <cmath>

namespace evenly::cli {

// How most of a column's numbers are written, so that their values give their spellings back.
struct UsualForm {
    char mark;
    size_t decimals; // or 0, for as few as the value needs

    bool fits(std::string_view cell, double value) const {
        if (std::isnan(value) || may_be_code(cell)) return false;
        if (decimals == 0) return padded_decimals(cell, mark) == 0;
        return cell.size() > decimals && cell[cell.size() - 1 - decimals] == mark;
    }
};

// A column is numbers if all its cells are numbers or gaps, and otherwise text. The caller holds
// the numbers, so that those of all columns can lie in one matrix.
class ColumnBuilder {
  public:
    // With `as_text`, numbers are held as text from the start.
    ColumnBuilder(NumberStyle style, bool as_text, size_t usual_decimals)
        : style_(style), as_text_(as_text), usual_{style.decimal, usual_decimals} {}

    // Numbers of this form need not be added. None where they are held as text.
    std::optional<UsualForm> usual_form() const {
        return as_text_ ? std::nullopt : std::optional(usual_);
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
    void add_word(std::string_view cell, bool is_nan, size_t row);
    int32_t code_of(std::string_view word);
    void set_code(int32_t code, size_t row);
    bool words_are_gaps() const;
    std::string spelling(double value, size_t row) const;

    NumberStyle style_;
    bool as_text_;
    UsualForm usual_;
    int64_t no_numbers_ = 0; // cells
    std::optional<std::pair<std::string, int64_t>> first_misstyled_;
    int64_t misstyled_ = 0;          // distinct ones
    std::vector<bool> is_no_number_; // for each of the words' spellings
    int64_t other_words_ = 0;        // distinct ones
    // These two may end after the last row that needs them.
    TextColumn words_; // with the code -1 for a number
    // For a number of an unusual form, one more than its padded decimals: the code 1.10 is not 1.1.
    std::vector<uint8_t> decimals_;
};

} // namespace evenly::cli
