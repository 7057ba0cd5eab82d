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

    // Returns the cell's number, or NaN.
    double add(std::string_view cell) {
        double value = 0;
        if (style_.decimal != '.' || !parse_plain(cell, value) || std::isnan(value))
            return add_other(cell);
        add_number(cell, value);
        return value;
    }
    bool has_words() const { return !words_.spellings.empty(); } // or gaps

    // The first cell that is a number in another style than the file's, and its row. None where the
    // column is plainly one of words.
    std::optional<std::pair<std::string, int64_t>> misstyled() const;
    // `numbers` has what `add` returned.
    Column finish(const Column &numbers) &&;

  private:
    double add_other(std::string_view cell);
    void add_number(std::string_view cell, double value) {
        ++numbers_;
        if (as_text_ || may_be_code(cell)) return add_code(cell, value);
        if (cell.back() == '0') note_decimals(cell);
        ++rows_;
    }
    void add_code(std::string_view cell, double value);
    void note_decimals(std::string_view cell);
    int32_t code_of(std::string_view word);
    void add_word(int32_t code);
    bool words_are_gaps() const;
    std::string spelling(double value, size_t row) const;

    NumberStyle style_;
    bool as_text_;
    size_t rows_ = 0;
    int64_t numbers_ = 0;
    Names misstyled_;
    int64_t first_misstyled_ = 0;
    std::vector<bool> is_no_number_; // for each of the words' spellings
    int64_t other_words_ = 0;        // distinct ones
    // These two may end after the last row that needs them.
    TextColumn words_;              // with the code -1 for a number
    std::vector<uint8_t> decimals_; // of a number that ends in a zero, as the code 1.10 does
};

} // namespace evenly::cli
